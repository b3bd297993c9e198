package zipper.files.parts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Tuned: how an {@link OpenRowIndex} is stored. Each open row takes one word, which holds its gap from the open row before
 * it, and its key's short hash. A CRC-32 follows. It also covers a seal that is not stored, so an index that was made for
 * anything else reads as damaged.
 */
final class IndexFormat {
    private static final int BLOCK_WORDS = 16 << 10;
    private static final int BLOCK_BYTES = BLOCK_WORDS * Long.BYTES;
    private static final long LONGEST_GAP = 0xFFFFFFFFL;

    /** The CRC-32 of any bytes that end with their own. */
    private static final long RESIDUE = 0x2144DF1CL;

    /** Takes the next words. */
    interface Words {
        void take(long[] words, int count) throws IOException;
    }

    private IndexFormat() {}

    static long gap(long word) {
        return word >>> Integer.SIZE;
    }

    static int hash(long word) {
        return (int) word;
    }

    /** False if the index turns out to be missing or damaged. What was handed over then means nothing. */
    static boolean read(@Nullable InputStream stored, String seal, Words into) throws IOException {
        if (stored == null) {
            return false;
        }
        CRC32 checksum = sealed(seal);
        byte[] block = new byte[BLOCK_BYTES];
        long[] words = new long[BLOCK_WORDS];
        try (stored) {
            for (int length; (length = stored.readNBytes(block, 0, block.length)) > 0; ) {
                checksum.update(block, 0, length);
                littleEndian(block).asLongBuffer().get(words, 0, length / Long.BYTES);
                into.take(words, length / Long.BYTES);
            }
        }
        return checksum.getValue() == RESIDUE;
    }

    private static CRC32 sealed(String seal) {
        CRC32 checksum = new CRC32();
        checksum.update(seal.getBytes(UTF_8));
        return checksum;
    }

    private static ByteBuffer littleEndian(byte[] block) {
        return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** What it writes reads as damaged until it is finished. */
    static final class Writer {
        private final OutputStream out;
        private final CRC32 checksum;
        private final byte[] block = new byte[BLOCK_BYTES];
        private final long[] waiting = new long[2 * BLOCK_WORDS];
        private int count;
        private boolean fits = true;

        /** Where the last open row so far starts. */
        long last;

        Writer(OutputStream out, String seal) {
            this.out = out;
            this.checksum = sealed(seal);
        }

        void add(long offset, int hash) throws IOException {
            addAfter(offset - last, hash);
            last = offset;
        }

        /** Like {@link #copy}, it leaves {@link #last} to the caller. */
        void addAfter(long gap, int hash) throws IOException {
            fits &= gap <= LONGEST_GAP;
            waiting[count++] = gap << Integer.SIZE | Integer.toUnsignedLong(hash);
            flushFrom(BLOCK_WORDS);
        }

        /** Of one block that was read. */
        void copy(long[] words, int from, int to) throws IOException {
            System.arraycopy(words, from, waiting, count, to - from);
            count += to - from;
            flushFrom(BLOCK_WORDS);
        }

        private void flushFrom(int least) throws IOException {
            if (count >= least) {
                int length = Math.min(count, BLOCK_WORDS);
                littleEndian(block).asLongBuffer().put(waiting, 0, length);
                checksum.update(block, 0, length * Long.BYTES);
                out.write(block, 0, length * Long.BYTES);
                count -= length;
                System.arraycopy(waiting, length, waiting, 0, count);
            }
        }

        /** A file in which two open rows lie more than 4 GiB apart gets no index. */
        void finish() throws IOException {
            flushFrom(1);
            if (fits) {
                littleEndian(block).putInt((int) checksum.getValue());
                out.write(block, 0, Integer.BYTES);
            }
        }
    }
}
