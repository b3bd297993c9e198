package zipper.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.text.Bytes;

class HashIndexTest {
    private static final int MOST_FILTERED = 1000;

    @TempDir
    Path path;

    private Scratch scratch() {
        return new Scratch(List.of(path), 64, 20, MOST_FILTERED);
    }

    private static Bytes key(int number) {
        Bytes key = new Bytes();
        key.pack("key " + number);
        return key;
    }

    /** The hashes lead to the first slot, to the first with no bits to tell them from a free one, and to the last. */
    @ParameterizedTest
    @ValueSource(longs = {1, 0, -1})
    void keysWithOneHashAreToldApartByTheirBytes(long hash) throws IOException {
        long[] addresses = new long[20];
        Entries entries = new Entries();
        for (int i = 0; i < addresses.length; i++) {
            addresses[i] = entries.bytes().size();
            entries.add(i, key(i));
        }
        try (Spool spool = new Spool(scratch());
                HashIndex index = new HashIndex(scratch(), addresses.length)) {
            spool.append(entries.bytes());
            spool.seal();
            Entry entry = new Entry(spool);
            for (int i = 0; i < addresses.length; i++) {
                long slot = index.slotOf(hash, key(i), 0, key(i).size(), entry);
                assertThat(index.addressIn(slot)).isEqualTo(KeyGroups.NONE);
                index.set(slot, hash, addresses[i]);
            }
            for (int i = 0; i < addresses.length; i++) {
                assertThat(index.addressIn(index.slotOf(hash, key(i), 0, key(i).size(), entry)))
                        .isEqualTo(addresses[i]);
                assertThat(entry.number()).isEqualTo(i);
            }
        }
    }

    @Test
    void aSlotHoldsAnAddressOfATerabyte() throws IOException {
        try (HashIndex index = new HashIndex(scratch(), 1)) {
            index.set(0, -1, (1L << 40) - 2);
            assertThat(index.addressIn(0)).isEqualTo((1L << 40) - 2);
        }
    }

    /** Of a thousand hashes that were not set. */
    private long strangersLetThrough(int entries) throws IOException {
        Random random = new Random(1);
        long[] hashes = random.longs(entries).toArray();
        try (HashIndex index = new HashIndex(scratch(), entries)) {
            for (int i = 0; i < entries; i++) {
                index.set(i, hashes[i], i);
            }
            assertThat(LongStream.of(hashes)).allMatch(index::mayHave);
            return random.longs(1000).filter(index::mayHave).count();
        }
    }

    @Test
    void aSmallIndexTurnsMostStrangersAwayAndALargeOneHasNoFilter() throws IOException {
        assertThat(strangersLetThrough(MOST_FILTERED)).isLessThan(100);
        assertThat(strangersLetThrough(MOST_FILTERED + 1)).isEqualTo(1000);
    }
}
