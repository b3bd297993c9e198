package zipper.input;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.history.InputRow;
import zipper.history.Row;
import zipper.input.feed.Feed;
import zipper.rows.FileLines;
import zipper.rows.InputColumns;
import zipper.rows.KeptFields;
import zipper.rows.Witness;
import zipper.schema.Names;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.text.Bytes;
import zipper.text.Cursor;
import zipper.time.Zone;

/**
 * Turns any feed's records into entries, and hands those that are no row of the table to the rejects. An entry's
 * payload is a byte of flags, its values, and its rank.
 */
public final class InputPacker implements Feed.Sink, Witness {
    private static final int DELETES = 1;

    /** For an event in the hour that the clock shows twice. */
    private static final int FIRST_SHOWING = 2;

    private static final int SECOND_SHOWING = 4;

    private final String file;
    private final InputColumns mapping;
    /** Null unless a row may keep values. */
    private final @Nullable KeptFields kept;

    private final long firstPlace;
    private final InputRows input;
    private final boolean checksEach;
    private final Rejects.Batch rejects;
    private final int[] keySources;
    private final boolean respellsKey;

    private final int[] sources;
    private final int[] rankSources;
    private final Entries entries = new Entries();
    private final Findings findings;

    // Of the batch at hand.
    private final Doubts doubts = new Doubts();
    private final Map<Row, Findings.Unended> unended = new HashMap<>();
    private final Set<Long> fileEnds = new HashSet<>();
    private boolean converted;
    private boolean respelledKeys;
    private boolean hasRepeatedHour;
    private long lastRow;

    // Of the record at hand.
    private long line;
    private int flags;

    InputPacker(InputRows input, InputColumns mapping, @Nullable KeptFields kept, String file, long firstPlace) {
        this.kept = kept;
        this.input = input;
        this.findings = input.findings;
        this.file = file;
        this.mapping = mapping;
        this.firstPlace = firstPlace;
        this.rejects = input.rejects.newBatch(file);
        // Without rejects, only the rows that are stored need to fit the table.
        this.checksEach = input.rejects.areAllowed() && !input.settings.emptyIsNull();
        this.keySources = mapping.keySources();
        this.respellsKey = IntStream.of(keySources).anyMatch(mapping::respells);
        this.sources = mapping.sources();
        this.rankSources = mapping.rankSources();
    }

    @Override
    public void take(Feed.Item given) {
        if (given.flaw() != null) {
            rejects.take(given);
            return;
        }
        Feed.Item item = kept == null ? given : new Known(given, kept);
        line = item.line();
        entries.begin(firstPlace + line);
        try {
            pack(item, keySources);
            if (entries.isKeyBlank()) {
                entries.abandon();
                rejects.addKeyless(item);
                return;
            }
            if (!input.erasedKeys.isEmpty() && isLeftOut(item)) {
                entries.abandon();
                return;
            }
            entries.endKey();
            flags = mapping.marksDeletes() && mapping.deletes(item::value) ? DELETES : 0;
            int flagsAt = entries.bytes().extend(1);
            if (kept == null || (flags & DELETES) != 0) {
                pack(item, sources);
            } else {
                packKeeping(given, item, kept);
            }
            pack(item, rankSources);
            entries.bytes().array()[flagsAt] = (byte) flags;
            Failure objection = checksEach ? input.objectionTo(mapping.read(item::value, Witness.NONE)) : null;
            if (objection != null) {
                throw objection;
            }
            if (item.unendedColumn() >= 0 && (flags & DELETES) == 0) {
                noteUnended(item, item.unendedColumn());
            }
            entries.end();
            lastRow = firstPlace + line;
            if (item.endsFile()) {
                fileEnds.add(lastRow);
            }
        } catch (Failure badValue) {
            if (!badValue.isOfOneRow()) {
                throw badValue.at(place());
            }
            entries.abandon();
            rejects.addUnfit(item, badValue);
        }
    }

    private void noteUnended(Feed.Item item, int source) {
        int column = ArrayUtils.indexOf(sources, source);
        if (column >= 0) {
            String text = item.value(source);
            unended.put(
                    entries.key(keySources.length),
                    new Findings.Unended(
                            place(),
                            column,
                            Objects.toString(text, "").stripLeading(),
                            mapping.clean(source, text, Witness.NONE)));
        }
    }

    private String place() {
        return file + ":" + line;
    }

    @Override
    public void doubt(Doubt doubt) {
        doubts.add(doubt.at(place()));
    }

    @Override
    public void converted() {
        converted = true;
    }

    @Override
    public void startsInRepeatedHour(boolean second) {
        flags |= second ? SECOND_SHOWING : FIRST_SHOWING;
        hasRepeatedHour = true;
    }

    /** A key may have been erased before a type gave it another spelling. */
    private boolean isLeftOut(Feed.Item item) {
        Row key = entries.key(keySources.length);
        Row written = !respellsKey
                ? key
                : new Row(IntStream.of(keySources).mapToObj(item::value).toArray(String[]::new));
        return input.isErased(key) || (!written.equals(key) && input.isErased(written));
    }

    /** A record without the fields that mean "as before". */
    private record Known(Feed.Item item, KeptFields kept) implements Feed.View {
        @Override
        public @Nullable String value(int column) {
            return kept.known(column, item.value(column));
        }

        @Override
        public int unendedColumn() {
            return item.unendedColumn() < 0 || value(item.unendedColumn()) == null ? -1 : item.unendedColumn();
        }

        @Override
        public boolean endsFile() {
            return item.endsFile();
        }
    }

    private void packKeeping(Feed.Item given, Feed.Item known, KeptFields kept) {
        for (int source : sources) {
            String marker = source == Names.ABSENT
                    ? kept.markerOfAbsent()
                    : kept.markerOf(source, given.value(source), this::place);
            if (marker == null) {
                pack(known, source, sources);
            } else {
                entries.bytes().pack(marker);
            }
        }
    }

    private void pack(Feed.Item item, int[] wanted) {
        for (int source : wanted) {
            pack(item, source, wanted);
        }
    }

    private void pack(Feed.Item item, int source, int[] wanted) {
        if (!mapping.respells(source)) {
            item.pack(source, entries.bytes());
            return;
        }
        String given = item.value(source);
        String value = wanted == rankSources ? mapping.rank(source, given, this) : mapping.clean(source, given, this);
        if (Objects.equals(value, given)) {
            item.pack(source, entries.bytes());
        } else {
            entries.bytes().pack(value);
            respelledKeys |= wanted == keySources;
        }
    }

    @Override
    public void deliver() throws IOException {
        if (entries.count() > 0) {
            findings.lastRows.put(FileLines.number(lastRow), lastRow);
        }
        input.rows.add(entries);
        rejects.deliver();
        findings.doubts.addAll(doubts);
        doubts.clear();
        findings.unended.putAll(unended);
        findings.fileEnds.addAll(fileEnds);
        findings.use(converted ? Zone.Use.CONVERSION : Zone.Use.NONE);
        findings.respelledKeys |= respelledKeys;
        findings.hasRepeatedHour |= hasRepeatedHour;
    }

    static InputRow unpack(Entry entry, int columns, int ranks) {
        Cursor fields = new Cursor(entry.bytes(), values(entry));
        return new InputRow(
                fields.nextRow(columns), deletes(entry), fields.nextRow(ranks), entry.number(), entry.address());
    }

    /** Whether the entry lists its key with just these packed values. */
    public static boolean hasValues(Entry entry, Bytes values, int from, int to) {
        return isOnlyRow(entry) && entry.bytes().hasAt(values(entry), values, from, to);
    }

    /** Where its packed values start. */
    public static int values(Entry entry) {
        return entry.payload() + 1;
    }

    static boolean isOnlyRow(Entry entry) {
        return !deletes(entry) && !entry.hasPrevious();
    }

    private static boolean deletes(Entry entry) {
        return (flags(entry) & DELETES) != 0;
    }

    /** Whether the entry's event lies in the second showing of an hour that the clock repeats; null if it lies in neither, or had no offset. */
    static @Nullable Boolean isInSecondShowing(Entry entry) {
        return (flags(entry) & (FIRST_SHOWING | SECOND_SHOWING)) == 0
                ? null
                : Boolean.valueOf((flags(entry) & SECOND_SHOWING) != 0);
    }

    private static int flags(Entry entry) {
        return entry.bytes().array()[entry.payload()];
    }
}
