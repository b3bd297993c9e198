package zipper.database;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import zipper.history.Fault;
import zipper.local.VersionGroups;
import zipper.rows.Layout;
import zipper.spill.Entries;
import zipper.spill.Scratch;
import zipper.text.Chunk;

/** Gathers rows by key, from one thread. */
final class Grouping implements Closeable {
    private final VersionGroups groups;
    private final Entries entries = new Entries();

    Grouping(Scratch scratch, Layout layout, boolean withValues) {
        this.groups = new VersionGroups(scratch, layout, withValues);
    }

    void add(FieldRow row) throws IOException {
        groups.pack(row, entries);
        if (entries.bytes().size() > Chunk.USUAL_SIZE) {
            groups.add(entries);
        }
    }

    /** The same, once it has handed over any fault of the row alone. */
    void inspect(FieldRow row, Consumer<Fault> faults) throws IOException {
        Fault fault = row.inspect();
        Stream.ofNullable(fault).forEach(faults);
        if (fault == null || !fault.kind().isUnreadable()) {
            add(row);
        }
    }

    /** With all that was added. */
    VersionGroups groups() throws IOException {
        groups.add(entries);
        return groups;
    }

    @Override
    public void close() throws IOException {
        groups.close();
    }
}
