package zipper.files.parts;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Version;
import zipper.local.VersionGroups;
import zipper.rows.FoldedHash;
import zipper.rows.Inspector;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Fields;
import zipper.time.TimeFormat;

/** One thread's view of a chunk of the table, one row at a time, in a version's terms. */
public final class TableRow implements VersionGroups.StoredRow {
    private final Layout layout;
    private final String file;
    private final long firstPlace;
    private final Fields fields;
    private final int[] key;
    private final int[] business;
    private final int start;

    /** Positions among the fields, or {@link Names#ABSENT}. */
    final int end;

    final int status;
    final int loadedAt;
    /** Those of the three that the file has, in order. */
    final int[] followingEnd;

    private final int[] marks;
    private final int bookkeepingFields;
    private final @Nullable String partition;
    private final Layout.@Nullable Ends partitionsEnds;
    private final int width;
    private final int fewestFields;
    private final int keyFields;
    private final int firstBookkeeping;
    private final TickCache starts;
    private final TickCache ends;
    private final Bytes packedKey = new Bytes();
    private Chunk chunk = new Chunk();
    private int record;

    /** The end of the row at hand, once it was asked for. */
    private long until;

    private boolean knowsUntil;

    /**
     * @param width the file's, which is less than the layout's while a load adds columns
     * @param partition null in a table that has none
     */
    TableRow(Layout layout, int width, String file, long firstPlace, @Nullable String partition) {

        this.layout = layout;
        this.width = width;
        this.file = file;
        this.firstPlace = firstPlace;
        this.partition = partition;
        this.partitionsEnds = partition == null ? null : layout.endsIn(partition);
        this.fields = new Fields(TableText.dialect(layout.table), width, layout.table.nullMarker(), false)
                .keepingQuotedEmpty(layout.table.quotesEmpty());
        this.key = IntStream.of(layout.key()).map(layout::field).toArray();
        this.business = IntStream.of(layout.business()).map(layout::field).toArray();
        this.start = layout.field(layout.start);
        this.end = layout.field(layout.end);
        this.status = layout.field(layout.status);
        this.fewestFields = Math.min(layout.fewestFields(), width);
        this.keyFields = IntStream.of(key).max().orElseThrow() + 1;
        this.loadedAt = layout.field(layout.loadedAt);
        this.followingEnd = IntStream.of(end, status, loadedAt)
                .filter(field -> field != Names.ABSENT)
                .sorted()
                .toArray();
        this.marks = IntStream.of(layout.marks()).map(layout::field).toArray();
        this.bookkeepingFields = layout.bookkeeping().length;
        this.firstBookkeeping = IntStream.of(layout.bookkeeping())
                .map(layout::field)
                .filter(field -> field != Names.ABSENT)
                .min()
                .orElseThrow();
        this.starts = new TickCache(layout::from);
        this.ends = new TickCache(layout::until);
    }

    TableRow enter(Chunk next) {
        chunk = next;
        return this;
    }

    private void enter(int next) {
        record = next;
        knowsUntil = false;
    }

    public Chunk chunk() {
        return chunk;
    }

    /** For a table whose checksum will not be checked. */
    public void checkEncoding() {
        long line = chunk.firstInvalidLine();
        if (line > 0) {
            throw TableText.notUtf8(file, line);
        }
    }

    /** Finds all fields. False if there are too many or too few. */
    private boolean tryMoveTo(int next) {
        enter(next);
        fields.split(chunk, record);
        return fields.count() >= fewestFields && fields.count() <= width;
    }

    public void moveTo(int next) {
        if (!tryMoveTo(next)) {
            throw unreadable();
        }
    }

    /** Finds no more than the key needs. */
    public void moveToKey(int next) {
        enter(next);
        fields.splitFirst(chunk, record, keyFields);
    }

    /** Finds no more than the columns that zipper fills need, in a table known to be sound. */
    public void moveToDates(int next) {
        if (fewestFields == width && firstBookkeeping >= width - bookkeepingFields) {
            enter(next);
            fields.splitLast(chunk, record, firstBookkeeping, width);
        } else {
            moveTo(next);
        }
    }

    public Fields fields() {
        return fields;
    }

    int record() {
        return record;
    }

    public long line() {
        return chunk.line(record);
    }

    @Override
    public long place() {
        return place(record);
    }

    public long place(int other) {
        return firstPlace + chunk.line(other);
    }

    private long from() {
        return starts.timeOf(chunk, fields, start);
    }

    private long untilOrInvalid() {
        if (!knowsUntil) {
            until = end == Names.ABSENT ? requireNonNull(partitionsEnds).first() : ends.timeOf(chunk, fields, end);
            knowsUntil = true;
        }
        return until;
    }

    public long until() {
        return valid(untilOrInvalid());
    }

    @Override
    public Period period() {
        return new Period(valid(from()), until());
    }

    @Override
    public boolean isMisfiled() {
        return leavesPartition(until()) || (status != Names.ABSENT && !layout.agrees(fields.value(status), until()));
    }

    boolean leavesPartition(long newEnd) {
        return partitionsEnds != null && !partitionsEnds.include(newEnd);
    }

    /** Of any column, also of an end that only the partition holds. */
    public @Nullable String value(int column) {
        boolean fromPartition = column == layout.end && end == Names.ABSENT;
        return fromPartition
                ? (requireNonNull(partition).isEmpty() ? null : partition)
                : fields.value(layout.field(column));
    }

    public Row values(int[] columns) {
        return new Row(IntStream.of(columns).mapToObj(this::value).toArray(String[]::new));
    }

    /** The fault of the row by itself, if it has one. */
    public @Nullable Fault inspect(int next, Inspector inspector) {
        if (!tryMoveTo(next)) {
            return new Fault(
                    Fault.Kind.WRONG_FIELD_COUNT,
                    layout.describe(key()),
                    "the row has " + Wording.count(fields.count(), "field") + ", not " + width);
        }
        return isFaultless()
                ? null
                : inspector.inspect(key(), value(layout.start), value(layout.end), value(layout.status), partition);
    }

    /** A quick test of all that {@link Inspector#inspect} would find. */
    private boolean isFaultless() {
        return from() != TimeFormat.INVALID
                && untilOrInvalid() != TimeFormat.INVALID
                && !isMisfiled()
                && !fields.isNull(key[0])
                && fields.start(key[0]) < fields.end(key[0]);
    }

    public Version version(boolean withValues) {
        return new Version(
                fields.values(withValues ? business : new int[0]),
                period(),
                place(record),
                isMisfiled(),
                fields.values(marks));
    }

    private long valid(long time) {
        if (time == TimeFormat.INVALID) {
            throw unreadable();
        }
        return time;
    }

    private Failure unreadable() {
        return Inspector.unreadableRow().at(file + ":" + line());
    }

    public Row key() {
        return fields.values(key);
    }

    public long keyHash() {
        return fields.hash(key, packedKey);
    }

    /** As {@link FoldedHash#of} gives it for the key. */
    public long foldedKeyHash() {
        long hash = 0;
        for (int field : key) {
            hash = FoldedHash.combine(
                    hash,
                    fields.isNull(field) || fields.hasDoubledQuotes(field)
                            ? FoldedHash.ofPart(fields.value(field))
                            : FoldedHash.ofPart(chunk.bytes(), fields.start(field), fields.end(field)));
        }
        return hash;
    }

    public int shortKeyHash() {
        return FoldedHash.shortened(foldedKeyHash());
    }

    @Override
    public void packKey(Bytes into) {
        fields.pack(key, into);
    }

    @Override
    public void packMarks(Bytes into) {
        fields.pack(marks, into);
    }

    @Override
    public void packValues(Bytes into) {
        fields.pack(business, into);
    }
}
