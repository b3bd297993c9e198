package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import zipper.database.dialect.Column;
import zipper.database.dialect.ColumnType;
import zipper.history.Row;
import zipper.local.Change;
import zipper.local.KeyHistory;
import zipper.schema.Respelling;
import zipper.spill.Entries;
import zipper.text.Bytes;

/** Runs a rule for each key over a table's rows. An increment fetches only the rows of the keys that it lists. */
final class KeyPass {
    private final DatabaseTable table;
    private final Change change;
    private final Edits edits;
    private final Grouping versions;

    KeyPass(DatabaseTable table, Change change, Edits edits, Grouping versions) {
        this.table = table;
        this.change = change;
        this.edits = edits;
        this.versions = versions;
    }

    void run() throws IOException {
        change.recall(versions.groups());
        if (table.exists() && change.rule.reachesUnlistedKeys()) {
            table.scan(this::offer);
        } else if (table.exists()) {
            fetchListed();
        }
        edits.startEditing();
        change.apply(versions.groups(), () -> edits.new Writer());
        change.finish(() -> edits.new Writer());
    }

    private void offer(Row narrow) throws IOException {
        Shape shape = edits.shape;
        Row stored = shape.widened(narrow, table.shape());
        Row fields = shape.fields(stored);
        if (change.rule.concerns(shape.layout.period(fields))) {
            versions.add(new FieldRow(shape.layout, fields, edits.keep(stored)));
        }
    }

    private void fetchListed() throws IOException {
        Shape shape = table.shape();
        Batches spellings = new Batches(shape.layout.key().length, table.scratch, this::noteOpen);
        try (ListedKeys listed = new ListedKeys(table, this::offer, key -> {
            for (Row other : otherSpellings(key)) {
                spellings.add(other);
            }
        })) {
            change.listKeys(key -> Uncheck.accept(listed::add, shape.storedKey(key)));
            listed.finish();
        }
        spellings.finish();
    }

    /** Only those that a new key itself gives can be looked up. A column with a type has one spelling. */
    private Set<Row> otherSpellings(Row key) {
        Shape shape = table.shape();
        List<Column> columns = shape.columns(shape.layout.key());
        Set<Row> others = new HashSet<>();
        for (UnaryOperator<String> respelling : Respelling.USUAL) {
            Row other = key;
            for (int i = 0; i < key.size(); i++) {
                String part = key.get(i);
                boolean isText = part != null && columns.get(i).type().kind() == ColumnType.Kind.TEXT;
                other = isText ? other.with(i, respelling.apply(requireNonNull(part))) : other;
            }
            if (!other.equals(key) && shape.fittedKey(other) != null) {
                others.add(other);
            }
        }
        return others;
    }

    private void noteOpen(List<Row> keys) throws IOException {
        KeyHistory.KeyTest isListed = change.concernedKeys();
        Entries unlisted = new Entries();
        table.rows().matching(table.layout().key(), List.copyOf(new HashSet<>(keys)), stored -> {
            FieldRow row = table.view(stored, 0);
            Bytes key = new Bytes();
            row.packKey(key);
            if (row.period().until() >= change.rule.openFrom() && !isListed.test(key, key.size())) {
                change.newcomers.pack(key, 0, key.size(), unlisted);
            }
        });
        change.newcomers.add(unlisted);
    }
}
