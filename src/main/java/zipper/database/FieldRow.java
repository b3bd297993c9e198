package zipper.database;

import org.jspecify.annotations.Nullable;
import zipper.history.Fault;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Version;
import zipper.local.VersionGroups;
import zipper.rows.Inspector;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.text.Bytes;

/** One row as the rules see it. {@code place} tells it from the others. */
record FieldRow(Layout layout, Row fields, long place) implements VersionGroups.StoredRow {

    Row key() {
        return fields.select(layout.key());
    }

    /** Its fault, if it has one by itself. */
    @Nullable
    Fault inspect() {
        return new Inspector(layout)
                .inspect(key(), fields.get(layout.start), fields.get(layout.end), optional(layout.status), null);
    }

    @Nullable
    String optional(int column) {
        return column == Names.ABSENT ? null : fields.get(column);
    }

    Version version() {
        return new Version(fields.select(layout.business()), period(), place, isMisfiled(), marks());
    }

    private Row marks() {
        return new Row(optional(layout.id), optional(layout.sequence));
    }

    @Override
    public Period period() {
        return layout.period(fields);
    }

    @Override
    public boolean isMisfiled() {
        return layout.status != Names.ABSENT && !layout.agrees(fields.get(layout.status), period().until());
    }

    @Override
    public void packKey(Bytes into) {
        into.pack(key());
    }

    @Override
    public void packValues(Bytes into) {
        into.pack(fields.select(layout.business()));
    }

    @Override
    public void packMarks(Bytes into) {
        into.pack(marks());
    }
}
