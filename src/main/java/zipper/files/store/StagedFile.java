package zipper.files.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.apache.commons.compress.utils.BoundedArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import zipper.machine.Disk;
import zipper.spill.Threads;

/** A file being written for a commit. It sums its bytes. Closing only frees its handle: it may still be written on. */
public abstract class StagedFile extends OutputStream {
    private final CRC32 checksum = new CRC32();
    private long size;
    private byte lastByte;

    abstract void append(ByteBuffer bytes) throws IOException;

    abstract PartFile.Opener source();

    /** Ends the writing, and returns the file's time once every byte is on the disk. */
    abstract long force() throws IOException;

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        if (length > 0) {
            checksum.update(bytes, from, length);
            append(ByteBuffer.wrap(bytes, from, length));
            size += length;
            lastByte = bytes[from + length - 1];
        }
    }

    /** For a file that is not added to the staging. */
    public void discard() throws IOException {
        IOUtils.close(this, source());
    }

    public long size() {
        return size;
    }

    public boolean endsWithLineBreak() {
        return lastByte == '\n' || lastByte == '\r';
    }

    String checksum() {
        return PartFile.text(checksum);
    }

    /** A file in the staging folder, which has the disk take its bytes while more are being made. */
    static final class Named extends StagedFile {
        private static final long FLUSH_EVERY = 8 << 20;

        final Path path;
        private final Disk disk;
        private FileChannel channel;
        private long flushedAt;
        private @Nullable Thread flusher;
        private volatile @Nullable IOException flushFailure;

        Named(Path path, Disk disk) throws IOException {
            this.path = path;
            this.disk = disk;
            this.channel = disk.create(path);
        }

        private FileChannel channel() throws IOException {
            channel = channel.isOpen() ? channel : FileChannel.open(path, StandardOpenOption.APPEND);
            return channel;
        }

        @Override
        void append(ByteBuffer bytes) throws IOException {
            disk.write(channel(), path, bytes);
            if (size() - flushedAt >= FLUSH_EVERY && (flusher == null || !flusher.isAlive())) {
                flushedAt = size();
                flusher = Threads.start("zipper-flusher", this::flushQuietly);
            }
        }

        private void flushQuietly() {
            try {
                channel.force(false);
            } catch (IOException failure) {
                // The system reports a lost write once, so the final force might not.
                flushFailure = failure;
            }
        }

        @Override
        PartFile.Opener source() {
            return PartFile.source(() -> FileChannel.open(path));
        }

        @Override
        long force() throws IOException {
            disk.force(channel(), path);
            close();
            Threads.rethrow(flushFailure);
            return Files.getLastModifiedTime(path).to(TimeUnit.NANOSECONDS);
        }

        @Override
        public void close() throws IOException {
            if (flusher != null) {
                Threads.join(flusher);
            }
            channel.close();
        }
    }

    /** A dry run's: stretches of a nameless file, which thousands of partitions may share. */
    static final class Nameless extends StagedFile {
        private final FileChannel channel;
        private final Closeable own;
        private final List<long[]> stretches = new ArrayList<>();

        Nameless(FileChannel channel, Closeable own) {
            this.channel = channel;
            this.own = own;
        }

        @Override
        void append(ByteBuffer bytes) throws IOException {
            if (stretches.isEmpty() || stretches.get(stretches.size() - 1)[1] != channel.position()) {
                stretches.add(new long[] {channel.position(), 0});
            }
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            stretches.get(stretches.size() - 1)[1] = channel.position();
        }

        @Override
        PartFile.Opener source() {
            return new PartFile.Opener() {
                @Override
                public InputStream read() {
                    return new SequenceInputStream(Collections.enumeration(
                            stretches.stream().map(Nameless.this::read).toList()));
                }

                @Override
                public void close() throws IOException {
                    own.close();
                }
            };
        }

        private InputStream read(long[] stretch) {
            return new BoundedArchiveInputStream(stretch[0], stretch[1] - stretch[0]) {
                @Override
                protected int read(long position, ByteBuffer into) throws IOException {
                    return channel.read(into, position);
                }
            };
        }

        @Override
        long force() {
            return 0;
        }
    }
}
