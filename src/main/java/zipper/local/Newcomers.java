package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.input.InputRows;
import zipper.rows.FoldedHash;
import zipper.rows.NewKeys;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.HashFilter;
import zipper.spill.KeyGroups;
import zipper.spill.Scratch;
import zipper.text.Bytes;
import zipper.text.EightBytes;

/**
 * Finds the input's new keys that are other spellings of open keys which it does not list. The pass over the table
 * keeps the few open keys that a filter of the input's folded hashes lets through, and no other row is read for it.
 */
public final class Newcomers implements Closeable {
    /** 16 MiB, which keeps out most keys while the input has fewer than 16 million. */
    private static final int MOST_FILTER_WORDS = 1 << 21;

    private final InputRows input;
    private final int keyParts;

    /** Null where the rule sees every open key anyway. */
    private final @Nullable HashFilter listed;

    /** Each entry's key is a folded hash, and its payload the key. */
    private final KeyGroups unlisted;

    Newcomers(InputRows input, boolean filters, Scratch scratch) throws IOException {
        this.input = input;
        this.keyParts = input.layout().key().length;
        this.unlisted = new KeyGroups(scratch);
        this.listed = filters ? filter(input.rows) : null;
    }

    private static HashFilter filter(KeyGroups rows) throws IOException {
        HashFilter filter = new HashFilter(8 * rows.size(), MOST_FILTER_WORDS);
        rows.visit(entries -> {
            Bytes hashes = new Bytes();
            for (Entry entry : entries) {
                hashes.addLong(
                        spread(FoldedHash.shortened(FoldedHash.of(entry.bytes(), Entries.KEY, entry.payload()))));
            }
            return () -> {
                for (int at = 0; at < hashes.size(); at += 8) {
                    filter.add(hashes.longAt(at));
                }
            };
        });
        return filter;
    }

    /** A quick test that is true for a key which the input has in any spelling, and false for most others. */
    public boolean mayBeListed(int shortHash) {
        return listed == null || listed.mayHave(spread(shortHash));
    }

    private static long spread(int shortHash) {
        return EightBytes.mix(shortHash);
    }

    /** Packs an open key that the input does not list, for {@link #add}. */
    public void pack(Bytes key, int from, int to, Entries into) {
        if (input.rows.size() > 0) {
            into.begin(0);
            into.bytes().addLong(FoldedHash.of(key, from, to));
            into.endKey();
            into.bytes().add(key.array(), from, to);
            into.end();
        }
    }

    public void add(Entries keys) throws IOException {
        unlisted.add(keys);
    }

    /** Looks over the input's keys, but for those that were {@code settled}, since they met a version. */
    NewKeys check(BitSet settled) throws IOException {
        unlisted.index();
        NewKeys all = new NewKeys(input.settings, input.layout());
        input.rows.visit(
                () -> entries -> {
                    NewKeys some = new NewKeys(input.settings, input.layout());
                    Entry other = unlisted.newEntry();
                    Bytes hash = new Bytes();
                    for (Entry entry : entries) {
                        hash.clear();
                        hash.addLong(
                                unlisted.size() == 0 ? 0 : FoldedHash.of(entry.bytes(), Entries.KEY, entry.payload()));
                        check(entry, unlisted.find(hash, 0, 8, other) ? keys(other) : List.of(), some);
                    }
                    return () -> all.addAll(some);
                },
                settled);
        return all;
    }

    private List<Row> keys(Entry group) {
        List<Row> keys = new ArrayList<>(1);
        do {
            keys.add(group.bytes().unpack(group.payload(), keyParts));
        } while (keys.size() < NewKeys.MOST_SPELLINGS && group.moveToPrevious());
        return keys;
    }

    private void check(Entry entry, List<Row> others, NewKeys into) {
        boolean isLast = input.findings.endsPart(entry.number());
        if (others.isEmpty() && !isLast && input.erasedKeys.isEmpty() && !mayHaveExponent(entry)) {
            return;
        }
        Row key = entry.key(keyParts);
        Supplier<String> place = () -> input.place(entry.number()) + ": ";
        into.check(key, others, input.erasedKeys.resemble(key), place);
        if (isLast) {
            into.checkLast(key, place);
        }
    }

    /** Tuned: a first load has millions of new keys, which need no decoding. */
    private static boolean mayHaveExponent(Entry entry) {
        byte[] bytes = entry.bytes().array();
        for (int i = Entries.KEY; i < entry.payload(); i++) {
            if (bytes[i] == '+' || (bytes[i] == '.' && bytes[i - 1] <= '9')) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        unlisted.close();
    }
}
