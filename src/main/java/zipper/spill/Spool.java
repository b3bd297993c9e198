package zipper.spill;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;
import zipper.text.Bytes;

/** Bytes that are appended, sealed, and then read anywhere. They stay on the heap while few, else in a mapped file. */
public final class Spool implements Closeable {
    private static final int COPY_SIZE = 1 << 18;

    private static final int HUGE_PAGE = 2 << 20;

    private final Scratch scratch;
    private final int windowBits;
    private final long window;
    private Bytes memory = new Bytes();
    private @Nullable FileChannel file;
    private @Nullable ByteBuffer block;
    private ByteBuffer[] windows = {};
    private long size;

    /** Written to so that the compiler keeps the prefetching reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public Spool(Scratch scratch) {
        this.scratch = scratch;
        this.windowBits = scratch.windowBits();
        this.window = 1L << windowBits;
    }

    /** A sealed spool of zeros. They are really written, so a full disk shows here and not as a crash in the mapping. */
    public static Spool zeros(Scratch scratch, long size) throws IOException {
        Spool spool = new Spool(scratch);
        if (size <= scratch.memory()) {
            spool.size = size;
            spool.memory.extend((int) size);
        } else {
            spool.file = scratch.newFile();
            Bytes zeros = new Bytes();
            zeros.extend((int) Math.min(size, COPY_SIZE));
            while (spool.size < size) {
                spool.append(zeros);
            }
        }
        spool.seal();
        return spool;
    }

    public long size() {
        return size;
    }

    public void append(Bytes bytes) throws IOException {
        size += bytes.size();
        if (file == null && size > scratch.memory()) {
            file = scratch.newFile();
            write(file, memory);
            memory = new Bytes();
        }
        if (file == null) {
            memory.add(bytes.array(), 0, bytes.size());
        } else {
            write(file, bytes);
        }
    }

    /** Appends what is written to it. */
    public OutputStream output() {
        return new OutputStream() {
            private final Bytes bytes = new Bytes();

            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] array, int from, int length) throws IOException {
                bytes.clear();
                bytes.add(array, from, from + length);
                append(bytes);
            }
        };
    }

    /** Tuned: Linux can map a file in huge pages if it was written in such blocks, which speeds up reads in no order. */
    private void write(FileChannel file, Bytes bytes) throws IOException {
        ByteBuffer waiting =
                block == null ? ByteBuffer.allocateDirect(Math.min(HUGE_PAGE, scratch.memory() + 1)) : block;
        block = waiting;
        for (int from = 0, length; from < bytes.size(); from += length) {
            length = Math.min(bytes.size() - from, waiting.remaining());
            waiting.put(bytes.array(), from, length);
            if (!waiting.hasRemaining()) {
                flush(file, waiting);
            }
        }
    }

    private static void flush(FileChannel file, ByteBuffer waiting) throws IOException {
        for (waiting.flip(); waiting.hasRemaining(); ) {
            file.write(waiting);
        }
        waiting.clear();
    }

    public void seal() throws IOException {
        if (file != null && block != null) {
            flush(file, block);
            block = null;
        }
        windows = new ByteBuffer[(int) (size >>> windowBits) + 1];
        for (int i = 0; i < windows.length; i++) {
            // Windows overlap by a quarter, which is more than one read can span, so that no read needs two.
            ByteBuffer mapped = file == null
                    ? ByteBuffer.wrap(memory.array())
                    : file.map(
                            FileChannel.MapMode.READ_WRITE,
                            i * window,
                            Math.min(size - i * window, window + window / 4));
            windows[i] = mapped.order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    public long longAt(long address) {
        return windows[(int) (address >>> windowBits)].getLong((int) (address & (window - 1)));
    }

    /** Tuned: Java has no prefetch instruction, but the processor overlaps reads that nothing waits for. */
    void prefetch(long[] addresses, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += longAt(Math.min(addresses[i], size - 8));
        }
        touched = sum;
    }

    public void setLong(long address, long value) {
        windows[(int) (address >>> windowBits)].putLong((int) (address & (window - 1)), value);
    }

    /** Replaces the contents of {@code into}. */
    public void read(long address, int length, Bytes into) {
        into.clear();
        into.extend(length);
        windows[(int) (address >>> windowBits)].get((int) (address & (window - 1)), into.array(), 0, length);
    }

    public void copyTo(OutputStream out, long from, long to) throws IOException {
        Bytes part = new Bytes();
        for (long address = from; address < to; address += COPY_SIZE) {
            read(address, (int) Math.min(COPY_SIZE, to - address), part);
            part.writeTo(out);
        }
    }

    @Override
    public void close() throws IOException {
        windows = new ByteBuffer[0];
        block = null;
        if (file != null) {
            // The mapping lives until it is collected, and would keep its disk space until then.
            file.truncate(0).close();
        }
    }
}
