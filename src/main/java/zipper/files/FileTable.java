package zipper.files;

import static zipper.history.Period.DAWN;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubt;
import zipper.engine.Answer;
import zipper.engine.Publisher;
import zipper.engine.Table;
import zipper.files.parts.TableText;
import zipper.files.store.DiskStore;
import zipper.files.store.PartFile;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.ledger.Contents;
import zipper.ledger.State;
import zipper.ledger.StoredLedger;
import zipper.local.KeyFiles;
import zipper.local.VersionGroups;
import zipper.machine.Host;
import zipper.rows.FileLines;
import zipper.rows.FoldedHash;
import zipper.rows.Inspector;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.settings.TableSettings;
import zipper.spill.Entries;
import zipper.spill.HashFilter;

/** A table's files with their ledger, and the passes that answer questions. */
class FileTable implements Table {
    final DiskStore store;
    /** In {@code sequence-column}: the greatest that was recorded, found or given. */
    final AtomicLong greatestNumber;

    private final IOSupplier<TableText> opener;
    private final int keyParts;
    private @Nullable TableText text;

    FileTable(DiskStore store, IOSupplier<TableText> opener, AtomicLong greatestNumber) throws IOException {
        this.greatestNumber = greatestNumber;
        this.store = store;
        this.opener = opener;
        this.text = opener.get();
        this.keyParts = text.settings.key().size();
        greatestNumber.accumulateAndGet(store.stored.ledger().permanent().sequence(), Math::max);
    }

    /** Reads the store's ledger, too. */
    static IOSupplier<TableText> opener(DiskStore store, TableSettings settings, Host host) {
        return () -> {
            List<PartFile> files = store.open();
            State state = store.stored.ledger().state();
            return new TableText(files, state == null ? List.of() : state.columns(), settings, host);
        };
    }

    TableText text() throws IOException {
        text = text == null ? opener.get() : text;
        return text;
    }

    /** With no {@code next}, the files are opened anew when they are needed. */
    void moveTo(@Nullable TableText next) {
        if (text != null && next != null) {
            text.closeAllBut(next);
        } else {
            IOUtils.closeQuietly(text);
        }
        text = next;
    }

    /** Only a ledger vouches that each row lies in its partition. */
    private BitSet filesFrom(long time) throws IOException {
        return text().endingFrom(ledger().state() == null ? DAWN : time);
    }

    @Override
    public StoredLedger stored() {
        return store.stored;
    }

    @Override
    public Publisher publisher() {
        return store;
    }

    @Override
    public KeyFiles keyRecords() {
        return new KeyFiles(store.stored.files, keyParts);
    }

    @Override
    public @Nullable Doubt orphanedLedger() throws IOException {
        return store.orphanedLedger(this::contents);
    }

    @Override
    public boolean exists() throws IOException {
        return text().exists();
    }

    @Override
    public boolean plainlyDiffersFrom(Contents recorded) throws IOException {
        List<PartFile> files = text().files();
        return text().size() != recorded.size()
                || files.size() != recorded.parts().size()
                || IntStream.range(0, files.size())
                        .anyMatch(i -> !files.get(i).mayBe(recorded.parts().get(i)));
    }

    @Override
    public Contents contents() throws IOException {
        return text().contents();
    }

    @Override
    public Layout layout() throws IOException {
        return text().layout();
    }

    @Override
    public Census check(Consumer<Fault> faults) throws IOException {
        Layout layout = layout();
        Inspector inspector = new Inspector(layout);
        FileLines lines = text().places;
        try (VersionGroups groups = new VersionGroups(store.scratch, layout, false)) {
            text().scan(row -> {
                row.checkEncoding();
                Entries entries = new Entries();
                List<Fault> found = new ArrayList<>();
                for (int record = 0; record < row.chunk().count(); record++) {
                    Fault fault = row.inspect(record, inspector);
                    if (fault != null) {
                        found.add(inspector.at(fault, lines, row.place()));
                    }
                    if (fault == null || !fault.kind().isUnreadable()) {
                        groups.pack(row, entries);
                        if (layout.sequence != Names.ABSENT) {
                            greatestNumber.accumulateAndGet(Numbers.wholePart(row.value(layout.sequence)), Math::max);
                        }
                    }
                }
                return () -> {
                    groups.add(entries);
                    found.forEach(faults);
                };
            });
            return groups.check(lines, faults);
        }
    }

    @Override
    public void select(Period period, int[] columns, Answer answer) throws IOException {
        Layout layout = layout();
        text().scan(
                        filesFrom(period.from() == DAWN ? DAWN : period.from() + 1),
                        layout,
                        () -> new Selection(layout, period, columns, answer));
    }

    @Override
    public void select(Set<Row> keys, Answer answer) throws IOException {
        int[] all = layout().all();
        HashFilter filter = new HashFilter(keys.size(), Integer.MAX_VALUE);
        keys.forEach(key -> filter.add(FoldedHash.of(key)));
        text().scan(row -> {
            List<Row> found = new ArrayList<>();
            for (int record = 0; record < row.chunk().count(); record++) {
                row.moveToKey(record);
                if (filter.mayHave(row.foldedKeyHash()) && keys.contains(row.key())) {
                    row.moveTo(record);
                    found.add(row.values(all));
                }
            }
            if (!found.isEmpty()) {
                row.checkEncoding();
            }
            return () -> found.forEach(answer::row);
        });
    }

    @Override
    public void compare(long first, long second, BiConsumer<@Nullable Row, @Nullable Row> pairs) throws IOException {
        try (VersionGroups groups = new VersionGroups(store.scratch, layout(), true)) {
            text().scan(filesFrom(Math.min(first, second) + 1), layout(), () -> row -> {
                row.checkEncoding();
                Entries entries = new Entries();
                for (int record = 0; record < row.chunk().count(); record++) {
                    row.moveTo(record);
                    if (row.period().holds(first) != row.period().holds(second)) {
                        groups.pack(row, entries);
                    }
                }
                return () -> groups.add(entries);
            });
            groups.compare(first, second, pairs);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(text, store);
    }
}
