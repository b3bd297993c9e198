package zipper.files.parts;

import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import zipper.text.Chunk;
import zipper.text.EightBytes;
import zipper.text.Fields;

/** Tuned: remembers which time a field's bytes mean, so that a scan decodes each date once and not once a row. */
final class TickCache {
    private static final int SLOT_BITS = 13;
    private static final int LONGEST = 15;

    private final ToLongFunction<@Nullable String> parser;
    private final long[] words = new long[2 << SLOT_BITS];
    private final long[] times = new long[1 << SLOT_BITS];

    // Longer times seldom repeat, but for the open end.
    private byte[] lastLong = {};
    private long lastLongTime;

    TickCache(ToLongFunction<@Nullable String> parser) {
        this.parser = parser;
    }

    long timeOf(Chunk chunk, Fields fields, int field) {
        int start = fields.start(field);
        int length = fields.end(field) - start;
        if (length > LONGEST) {
            if (!fields.is(field, lastLong)) {
                lastLong = Arrays.copyOfRange(chunk.bytes(), start, start + length);
                lastLongTime = parser.applyAsLong(fields.value(field));
            }
            return lastLongTime;
        }
        long first = EightBytes.first(chunk.bytes(), start, length);
        // The top byte holds the length, plus one so that an unused slot matches nothing.
        long second = EightBytes.first(chunk.bytes(), start + 8, Math.max(length - 8, 0)) | (length + 1L) << 56;
        int slot = (int) (((first + second * 0x10001) * 0x9E3779B97F4A7C15L) >>> (64 - SLOT_BITS));
        if (words[2 * slot] != first || words[2 * slot + 1] != second) {
            times[slot] = parser.applyAsLong(fields.value(field));
            words[2 * slot] = first;
            words[2 * slot + 1] = second;
        }
        return times[slot];
    }
}
