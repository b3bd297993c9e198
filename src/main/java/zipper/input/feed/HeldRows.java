package zipper.input.feed;

import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonToken;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Kept;
import zipper.rows.Layout;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.spill.Pipeline;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Cursor;
import zipper.time.Zone;

/** Holds records that name their own columns, until the last has shown which columns there are. */
public final class HeldRows implements Closeable {
    /** For a column's values that have no type. */
    public static final String TEXT = "TEXT";

    private final Settings settings;
    private final Spool spool;
    private final int mostColumns;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final List<Spooled> batches = new ArrayList<>();
    private long records;

    /** Says what a record has in a column that it lacks. It may throw. */
    public interface Gaps {
        /**
         * Returns the value that stands in the gap.
         *
         * @param tag what the record was begun with
         * @param isYetToCome whether no earlier record has the column
         */
        @Nullable
        String fill(int column, long tag, boolean isYetToCome, Supplier<String> place);
    }

    /** {@code types} are SQL's names for those of its values. */
    private record Column(int position, long firstRecord, Set<String> types) {}

    /** {@code positions} has each of the batch's columns' among all. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Spooled(String file, long from, int size, long firstRecord, int[] positions) {}

    public HeldRows(Settings settings, Scratch scratch) {
        this.settings = settings;
        this.spool = new Spool(scratch);
        this.mostColumns =
                Layout.MOST_COLUMNS + settings.table().reservedColumns().size();
    }

    /** Some records of one file, which one thread gathers. */
    public final class Batch {
        private final String file;
        private final Map<String, Column> own = new LinkedHashMap<>();
        private final List<@Nullable String> values = new ArrayList<>();
        private final Bytes bytes = new Bytes();
        private long line;
        private long tag;
        private int count;

        public Batch(String file) {
            this.file = file;
        }

        public void begin(long onLine, long withTag) {
            line = onLine;
            tag = withTag;
            values.clear();
        }

        /** False if the record has that column already. A NULL that says nothing of the type has none. */
        public boolean put(String name, @Nullable String value, @Nullable String type) {
            Column column = own.get(name);
            if (column == null) {
                column = new Column(own.size(), count, new HashSet<>());
                own.put(name, column);
                checkCount(own, file + ":" + line);
            }
            if (type != null) {
                column.types().add(type);
            }
            while (values.size() <= column.position()) {
                values.add(Kept.MISSING);
            }
            return Kept.MISSING.equals(
                    values.set(column.position(), "".equals(value) && settings.emptyIsNull() ? null : value));
        }

        /** {@code text} is the record as a file of bad rows would show it. */
        public void end(@Nullable Failure flaw, Supplier<String> text) {
            bytes.addLong(line);
            bytes.addLong(tag);
            bytes.addLong(values.size());
            bytes.pack(flaw == null ? null : flaw.problem());
            bytes.pack(flaw == null ? null : flaw.lines().get(1));
            bytes.pack(settings.input().maxRejects().isZero() ? "" : text.get());
            values.forEach(bytes::pack);
            count++;
        }

        public int size() {
            return bytes.size();
        }

        /** In the records' order, by one thread at a time. */
        public void deliver() throws IOException {
            if (count == 0) {
                return;
            }
            own.forEach((name, column) -> columns.computeIfAbsent(
                            name, absent -> new Column(columns.size(), records + column.firstRecord(), new HashSet<>()))
                    .types()
                    .addAll(column.types()));
            checkCount(columns, file + ":" + line);
            int[] positions = own.keySet().stream()
                    .mapToInt(name -> requireNonNull(columns.get(name)).position())
                    .toArray();
            int[] last = batches.isEmpty()
                    ? positions
                    : batches.get(batches.size() - 1).positions();
            batches.add(new Spooled(
                    file, spool.size(), bytes.size(), records, Arrays.equals(positions, last) ? last : positions));
            spool.append(bytes);
            records += count;
            bytes.clear();
            own.clear();
            count = 0;
        }
    }

    private void checkCount(Map<String, Column> found, String place) {
        if (found.size() > mostColumns) {
            throw Layout.tooManyColumns().at(place);
        }
    }

    /** For a value that is not NULL, in JSON that has no schema. */
    public static String typeOf(JsonToken token) {
        return switch (token) {
            case BEGIN_OBJECT, BEGIN_ARRAY -> "JSON";
            case NUMBER -> "NUMBER";
            case BOOLEAN -> "BOOLEAN";
            default -> TEXT;
        };
    }

    public boolean isEmpty() {
        return records == 0;
    }

    public List<String> names() {
        return List.copyOf(columns.keySet());
    }

    /** One that every record lacks. */
    public void addColumn(String name) {
        columns.putIfAbsent(name, new Column(columns.size(), records, Set.of()));
    }

    /** A column has a type if all its values have that one, or are numbers, or if any is nested. */
    private static Schema.Column typed(String name, Set<String> types) {
        boolean areNumbers = types.size() > 1
                && types.stream()
                        .map(type -> Schema.Column.ofSql(name, type).type())
                        .allMatch(type -> type != null && type.isNumber());
        return Schema.Column.ofSql(
                name,
                types.contains("JSON")
                        ? "JSON"
                        : areNumbers
                                ? "NUMBER"
                                : types.size() == 1 ? types.iterator().next() : TEXT);
    }

    /** Ends the adding. Each file that has records is a part, with all the columns. */
    public void replay(Function<Feed.Section, Supplier<Feed.Sink>> parts, Zone.Use zoneUse, Gaps gaps)
            throws IOException {
        spool.seal();
        Schema schema = new Schema(columns.entrySet().stream()
                .map(column -> typed(column.getKey(), column.getValue().types()))
                .toList());
        long[] firstRecords =
                columns.values().stream().mapToLong(Column::firstRecord).toArray();
        Deque<Spooled> left = new ArrayDeque<>(batches);
        while (!left.isEmpty()) {
            String file = left.element().file();
            Supplier<Feed.Sink> sinks = parts.apply(new Feed.Section(file, file, schema, zoneUse));
            IOFunction<@Nullable Spooled, @Nullable Spooled> source =
                    used -> !left.isEmpty() && left.element().file().equals(file) ? left.remove() : null;
            Pipeline.<Spooled>run(source, batch -> batch.size() > 8 * Chunk.USUAL_SIZE, () -> {
                Feed.Sink sink = sinks.get();
                Bytes bytes = new Bytes();
                return batch -> {
                    spool.read(batch.from(), batch.size(), bytes);
                    Cursor cursor = new Cursor(bytes, 0);
                    for (long record = batch.firstRecord(); cursor.hasMore(); record++) {
                        sink.take(unpack(cursor, batch, record, firstRecords, gaps));
                    }
                    return sink::deliver;
                };
            });
        }
    }

    private static DecodedItem unpack(Cursor cursor, Spooled batch, long record, long[] firstRecords, Gaps gaps) {
        long line = cursor.nextLong();
        long tag = cursor.nextLong();
        long count = cursor.nextLong();
        String problem = cursor.nextValue();
        String remedy = cursor.nextValue();
        String text = requireNonNull(cursor.nextValue());
        @Nullable String[] values = new String[firstRecords.length];
        Arrays.fill(values, Kept.MISSING);
        for (int i = 0; i < count; i++) {
            values[batch.positions()[i]] = cursor.nextValue();
        }
        Supplier<String> place = () -> batch.file() + ":" + line;
        for (int column = 0; column < values.length; column++) {
            if (Kept.MISSING.equals(values[column])) {
                values[column] = problem != null ? null : gaps.fill(column, tag, record < firstRecords[column], place);
            }
        }
        return new DecodedItem(
                line, problem == null ? null : Failure.refused(problem, requireNonNull(remedy)), values, text);
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
