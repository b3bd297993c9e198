package zipper.files.parts;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;

/** Tuned: the open rows that an {@link OpenRowIndex} picked for a night, and how that night then moved the others. */
public final class PickedRows implements Closeable {
    private static final long END = Long.MAX_VALUE;

    private final Spool offsets;

    /** The number of each among the open rows. */
    private final Spool numbers;

    /** As {@link ChunkCopy#shifts}. A night closes or removes every row that it edits. */
    final Spool shifts;

    /** How many open rows the file has, picked or not. */
    long open;

    private long lastOpen;

    /** Where the night's new rows start in the new file. */
    long appendedAt = END;

    PickedRows(Scratch scratch) {
        this.offsets = new Spool(scratch);
        this.numbers = new Spool(scratch);
        this.shifts = new Spool(scratch);
    }

    void add(long[] words, int count, IntPredicate test) throws IOException {
        Bytes someOffsets = new Bytes();
        Bytes someNumbers = new Bytes();
        long offset = lastOpen;
        for (int i = 0; i < count; i++) {
            offset += IndexFormat.gap(words[i]);
            if (test.test(IndexFormat.hash(words[i]))) {
                someOffsets.addLong(offset);
                someNumbers.addLong(open + i);
            }
        }
        offsets.append(someOffsets);
        numbers.append(someNumbers);
        lastOpen = offset;
        open += count;
    }

    /** They end with {@link Long#MAX_VALUE}. */
    LongSupplier offsets() throws IOException {
        return words(offsets);
    }

    private static LongSupplier words(Spool spool) throws IOException {
        spool.seal();
        return new LongSupplier() {
            private long address;

            @Override
            public long getAsLong() {
                address += Long.BYTES;
                return address > spool.size() ? END : spool.longAt(address - Long.BYTES);
            }
        };
    }

    /** Takes the old file's index, and writes that of its rows which are still open. Only the gap after an edit changes. */
    final class Shifting implements IndexFormat.Words {
        private final IndexFormat.Writer into;
        private final LongSupplier edits = words(shifts);
        private final LongSupplier pickedOffsets = words(offsets);
        private final LongSupplier pickedNumbers = words(numbers);
        private long edited = nextEdited();
        private long first;
        private long growth;

        /** What the next gap gains from the rows before it that have left the index. */
        private long gained;

        Shifting(IndexFormat.Writer into) throws IOException {
            this.into = into;
        }

        private long nextEdited() {
            long offset = edits.getAsLong();
            long number = pickedNumbers.getAsLong();
            while (pickedOffsets.getAsLong() < offset) {
                number = pickedNumbers.getAsLong();
            }
            return number;
        }

        @Override
        public void take(long[] words, int count) throws IOException {
            for (int i = 0; i < count; ) {
                if (first + i == edited) {
                    long more = edits.getAsLong();
                    growth += more;
                    gained += IndexFormat.gap(words[i++]) + more;
                    edited = nextEdited();
                } else {
                    int end = (int) Math.min(edited - first, count);
                    into.addAfter(gained + IndexFormat.gap(words[i]), IndexFormat.hash(words[i]));
                    into.copy(words, i + 1, end);
                    gained = 0;
                    i = end;
                }
            }
            first += count;
            into.last = lastOpen + growth - gained;
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(offsets, numbers, shifts);
    }
}
