package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Timeline;
import zipper.history.Version;
import zipper.rows.FileLines;
import zipper.rows.Inspector;
import zipper.rows.KeyMemory;
import zipper.rows.Layout;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.spill.Pipeline;
import zipper.spill.Scratch;
import zipper.text.Bytes;
import zipper.text.Cursor;

/** A table's versions by key, for whatever needs a key's versions together: a rule, a check and a comparison. */
public final class VersionGroups implements Closeable {

    /** An engine's view of one stored row. */
    public interface StoredRow {
        Period period();

        /** As in {@link Version}, like the next. */
        long place();

        boolean isMisfiled();

        void packKey(Bytes into);

        /** Those of the business columns. */
        void packValues(Bytes into);

        void packMarks(Bytes into);
    }

    private final KeyGroups groups;
    private final Layout layout;
    private final int columns;
    private final boolean hasMarks;

    public VersionGroups(Scratch scratch, Layout layout, boolean withValues) {
        this.groups = new KeyGroups(scratch);
        this.layout = layout;
        this.hasMarks = withValues && !layout.table.generatedColumns().isEmpty();
        this.columns = withValues ? layout.business().length : 0;
    }

    /** The number of a version's entry is its place, complemented if it is misfiled. */
    public void pack(StoredRow row, Entries into) {
        Period period = row.period();
        into.begin(row.isMisfiled() ? ~row.place() : row.place());
        row.packKey(into.bytes());
        into.endKey();
        into.bytes().addLong(period.from());
        into.bytes().addLong(period.until());
        if (columns > 0) {
            row.packValues(into.bytes());
        }
        if (hasMarks) {
            row.packMarks(into.bytes());
        }
        into.end();
    }

    /** For a key that is to be visited though it may have no version. */
    void packKey(Entry key, Entries into) {
        into.begin(0);
        into.bytes().add(key.bytes().array(), Entries.KEY, key.payload());
        into.endKey();
        into.end();
    }

    public void add(Entries packed) throws IOException {
        groups.add(packed);
    }

    /** Ends the adding. */
    void visit(Pipeline.Worker<Iterable<Entry>> visitor) throws IOException {
        groups.index();
        groups.visit(visitor);
    }

    List<Version> read(Entry entry) {
        List<Version> versions = new ArrayList<>(2);
        KeyMemory memory = new KeyMemory();
        do {
            Cursor fields = entry.readPayload();
            if (fields.hasMore()) {
                if (versions.size() == Inspector.MOST_ROWS_PER_KEY) {
                    throw new Inspector(layout).tooManyRows(entry.key(layout.key().length));
                }
                long number = entry.number();
                Period period = new Period(fields.nextLong(), fields.nextLong());
                Row values = fields.nextRow(columns);
                versions.add(new Version(
                        versions.size() < 2 ? values : memory.hold(values, layout),
                        period,
                        Math.max(number, ~number),
                        number < 0,
                        hasMarks ? fields.nextRow(2) : Version.UNMARKED));
            }
        } while (entry.moveToPrevious());
        return versions;
    }

    /** Hands over the faults among each key's versions, and counts what a repair would keep. */
    public Census check(@Nullable FileLines lines, Consumer<Fault> faults) throws IOException {
        Inspector inspector = new Inspector(layout);
        int keyParts = layout.key().length;
        List<Census> counts = Collections.synchronizedList(new ArrayList<>());
        groups.index();
        groups.visit(
                () -> {
                    Census counted = new Census();
                    counts.add(counted);
                    return keys -> {
                        List<Fault> found = new ArrayList<>();
                        keys.forEach(entry ->
                                inspector.check(() -> entry.key(keyParts), read(entry), lines, counted, found));
                        return () -> found.forEach(faults);
                    };
                },
                new BitSet());
        Census census = new Census();
        counts.forEach(census::add);
        return census;
    }

    /** Hands over each key's values at two times; null where it has none. */
    public void compare(long first, long second, BiConsumer<@Nullable Row, @Nullable Row> pairs) throws IOException {
        visit(keys -> {
            List<Timeline> timelines = new ArrayList<>();
            keys.forEach(entry -> timelines.add(Timeline.of(read(entry))));
            return () ->
                    timelines.forEach(timeline -> pairs.accept(timeline.valuesAt(first), timeline.valuesAt(second)));
        });
    }

    @Override
    public void close() throws IOException {
        groups.close();
    }
}
