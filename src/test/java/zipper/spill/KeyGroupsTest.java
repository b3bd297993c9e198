package zipper.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import zipper.text.Bytes;

class KeyGroupsTest {
    @TempDir
    Path path;

    private record Item(String key, long number, String payload) {
        static Item at(Entry entry) {
            return new Item(
                    entry.key(1).get(0),
                    entry.number(),
                    entry.bytes().unpack(entry.payload(), 1).get(0));
        }
    }

    private static Bytes packed(String value) {
        Bytes bytes = new Bytes();
        bytes.pack(value);
        return bytes;
    }

    private static List<Item> items(String... keys) {
        return IntStream.range(0, keys.length)
                .mapToObj(number -> new Item(keys[number], number, "x".repeat(number % 19)))
                .toList();
    }

    private static KeyGroups filled(Scratch scratch, List<Item> items) throws IOException {
        KeyGroups groups = new KeyGroups(scratch);
        Entries batch = new Entries();
        for (Item item : items) {
            Bytes record = packed(item.key());
            int keyLength = record.size();
            record.pack(item.payload());
            batch.add(item.number(), record, keyLength);
            if (batch.count() == 100) {
                groups.add(batch);
            }
        }
        groups.add(batch);
        return groups;
    }

    private KeyGroups filled(List<Item> items) throws IOException {
        return filled(new Scratch(List.of(path), 64), items);
    }

    /** In the order in which they were added. */
    private static List<Item> groupEndingAt(Entry entry) {
        List<Item> group = new ArrayList<>();
        do {
            group.add(0, Item.at(entry));
        } while (entry.moveToPrevious());
        return group;
    }

    private static List<Item> found(KeyGroups groups, String key) {
        Entry entry = groups.newEntry();
        return groups.find(packed(key), 0, packed(key).size(), entry) ? groupEndingAt(entry) : List.of();
    }

    private static List<List<Item>> visited(KeyGroups groups, BitSet left) throws IOException {
        List<List<Item>> all = new ArrayList<>();
        groups.visit(
                () -> entries -> {
                    List<List<Item>> batch = new ArrayList<>();
                    // The iterator goes on from where its entry is, so another one walks the group.
                    Entry walker = groups.newEntry();
                    for (Entry entry : entries) {
                        walker.moveTo(entry.address());
                        batch.add(groupEndingAt(walker));
                    }
                    return () -> all.addAll(batch);
                },
                left);
        return all;
    }

    /** With 100,000 entries, both they and the index reach beyond their first window. */
    @ParameterizedTest
    @CsvSource({"0,64,100", "1,64,100", "3000,1000000,3000", "3000,64,3000", "100000,64,100000", "100000,64,100"})
    void groupsAsAMapDoes(int count, int memory, int mostFiltered) throws IOException {
        List<Item> items = items(new Random(count)
                .ints(count, 0, count + 1)
                .mapToObj(key -> "k" + key)
                .toArray(String[]::new));
        Map<String, List<Item>> expected = new LinkedHashMap<>(16, 0.75f, true);
        items.forEach(item ->
                expected.computeIfAbsent(item.key(), key -> new ArrayList<>()).add(item));
        try (KeyGroups groups = filled(new Scratch(List.of(path), memory, 20, mostFiltered), items)) {
            groups.index();
            assertThat(groups.size()).isEqualTo(count);
            assertThat(groups.hasRepeatedKeys()).isEqualTo(expected.size() < count);
            assertThat(visited(groups, new BitSet())).isEqualTo(List.copyOf(expected.values()));
            for (int key = 0; key <= count; key++) {
                assertThat(found(groups, "k" + key)).isEqualTo(expected.getOrDefault("k" + key, List.of()));
            }
        }
    }

    @Test
    void withoutAnIndexEachEntryIsVisitedByItself() throws IOException {
        List<Item> items = items("a", "b", "a");
        try (KeyGroups groups = filled(items)) {
            groups.seal();
            assertThat(visited(groups, new BitSet()))
                    .isEqualTo(items.stream().map(List::of).toList());
        }
    }

    @Test
    void aGroupIsCutDownToOneEntryOrLeftOut() throws IOException {
        List<Item> items = items("a", "a", "b", "a");
        try (KeyGroups groups = filled(items)) {
            groups.index();
            Entry entry = groups.newEntry();
            groups.find(packed("a"), 0, 2, entry);
            entry.moveToPrevious();
            groups.keepOnly(entry.address());
            assertThat(found(groups, "a")).containsExactly(items.get(1));
            assertThat(visited(groups, new BitSet())).containsExactly(List.of(items.get(1)), List.of(items.get(2)));

            BitSet left = new BitSet();
            left.set(KeyGroups.bit(entry.address()));
            assertThat(visited(groups, left)).containsExactly(List.of(items.get(2)));
        }
    }
}
