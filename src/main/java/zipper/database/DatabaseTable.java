package zipper.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Session;
import zipper.engine.Answer;
import zipper.engine.Publisher;
import zipper.engine.Table;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.ledger.Contents;
import zipper.ledger.Fingerprint;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.ledger.StoredLedger;
import zipper.local.KeyFiles;
import zipper.rows.Layout;
import zipper.schema.Numbers;
import zipper.schema.Schema;
import zipper.settings.Settings;
import zipper.spill.Scratch;

/** A table in a database with its ledger, as one transaction sees them, and the passes that answer questions. */
class DatabaseTable implements Table {
    final Session session;
    final Settings settings;
    final Scratch scratch;
    final LedgerTable files;
    final StoredLedger stored;

    /** In {@code sequence-column}: the greatest that was recorded, found or given. */
    final AtomicLong greatestNumber = new AtomicLong();

    private @Nullable Definition definition;

    /** Null until a pass has seen every row. */
    private @Nullable Fingerprint scanned;

    /** Takes the session over, and closes it. */
    DatabaseTable(Session session, Settings settings, boolean writes, Scratch scratch) throws IOException {
        this.session = session;
        this.settings = settings;
        this.scratch = scratch;
        this.files = new LedgerTable(session, settings.table().name(), writes, scratch);
        this.stored = new StoredLedger(files, LedgerTable.LEDGER);
        byte[] ledger = files.read(LedgerTable.LEDGER);
        stored.use(
                ledger == null ? Ledger.NONE : stored.reader.read(ledger, stored.place),
                ledger == null && !files.list().isEmpty());
        greatestNumber.set(stored.ledger().permanent().sequence());
    }

    /** Another view of the same ledger. */
    DatabaseTable(DatabaseTable other) {
        this.session = other.session;
        this.settings = other.settings;
        this.scratch = other.scratch;
        this.files = other.files;
        this.stored = other.stored;
    }

    Definition definition() {
        if (definition == null) {
            State state = ledger().state();
            definition = new Definition(session, settings, state == null ? List.of() : state.columns());
        }
        return definition;
    }

    /** After a change. */
    void forget() {
        definition = null;
        scanned = null;
    }

    Shape shape() {
        return definition().shape();
    }

    StoredRows rows() {
        return new StoredRows(session, shape());
    }

    /** Hands over all stored rows that hold in the period, and maybe others. */
    void read(Period period, IOConsumer<Row> rows) throws IOException {
        rows().around(period, rows);
    }

    /** Hands over every stored row, and learns the table's contents on the way. */
    void scan(IOConsumer<Row> rows) throws IOException {
        Shape shape = shape();
        AtomicReference<Fingerprint> sum = new AtomicReference<>(Fingerprint.EMPTY);
        read(Period.ALWAYS, row -> {
            sum.accumulateAndGet(shape.fingerprint(row), Fingerprint::plus);
            rows.accept(row);
        });
        scanned = sum.get();
    }

    FieldRow view(Row stored, long place) {
        return new FieldRow(shape().layout, shape().fields(stored), place);
    }

    @Override
    public StoredLedger stored() {
        return stored;
    }

    @Override
    public Publisher publisher() {
        return new Transaction(this, next -> null);
    }

    @Override
    public KeyFiles keyRecords() {
        return new KeyFiles(files, settings.key().size());
    }

    @Override
    public boolean exists() {
        return definition().exists();
    }

    @Override
    public boolean plainlyDiffersFrom(Contents recorded) throws IOException {
        return !contents().matches(recorded);
    }

    /** Unless a pass has seen every row, the ledger is taken at its word. */
    @Override
    public Contents contents() throws IOException {
        if (!exists()) {
            return Contents.NO_TABLE;
        }
        if (scanned == null && ledger().serial() > 0 && (ledger().contents().exists() || rows().isEmpty())) {
            return ledger().contents();
        }
        if (scanned == null) {
            scan(row -> {});
        }
        return requireNonNull(scanned).contents();
    }

    @Override
    public Layout layout() {
        return shape().layout;
    }

    @Override
    public Schema schema() throws IOException {
        Map<String, String> types = Table.super.schema().types();
        for (int column : layout().business()) {
            Stream.ofNullable(shape().values(column).comparedAs())
                    .forEach(type -> types.put(layout().columns().get(column), type.label()));
        }
        return Schema.of(layout().columns(), types);
    }

    @Override
    public boolean usesZone() {
        return exists() && shape().usesZone();
    }

    @Override
    public Census check(Consumer<Fault> faults) throws IOException {
        try (Grouping versions = new Grouping(scratch, layout(), false)) {
            AtomicLong place = new AtomicLong();
            scan(stored -> {
                FieldRow row = view(stored, place.incrementAndGet());
                versions.inspect(row, faults);
                greatestNumber.accumulateAndGet(Numbers.wholePart(row.optional(layout().sequence)), Math::max);
            });
            return versions.groups().check(null, faults);
        }
    }

    @Override
    public void select(Period period, int[] columns, Answer answer) throws IOException {
        read(period, stored -> {
            FieldRow row = view(stored, 0);
            if (row.period().overlaps(period)) {
                answer.row(row.fields().select(columns));
            }
        });
    }

    @Override
    public List<Row> asStored(List<Row> keys) {
        return keys.stream()
                .map(key -> requireNonNullElse(shape().fittedKey(key), key))
                .toList();
    }

    @Override
    public void select(Set<Row> keys, Answer answer) {
        Shape shape = shape();
        rows().ofKeys(
                        keys.stream()
                                .filter(key -> key.equals(shape.fittedKey(key)))
                                .map(shape::storedKey)
                                .toList(),
                        stored -> answer.row(shape.fields(stored)));
    }

    @Override
    public void compare(long first, long second, BiConsumer<@Nullable Row, @Nullable Row> pairs) throws IOException {
        try (Grouping versions = new Grouping(scratch, layout(), true)) {
            read(Period.through(Math.min(first, second), Math.max(first, second)), stored -> {
                FieldRow row = view(stored, 0);
                if (row.period().holds(first) != row.period().holds(second)) {
                    versions.add(row);
                }
            });
            versions.groups().compare(first, second, pairs);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(files, session);
    }
}
