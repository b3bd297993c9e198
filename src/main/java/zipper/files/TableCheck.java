package zipper.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import zipper.files.parts.TableText;
import zipper.history.Census;
import zipper.history.Fault;
import zipper.rows.Inspector;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.Scratch;

/** Checks a whole table: each row as it is scanned, and then the rows of each key. */
final class TableCheck {
    private TableCheck() {}

    static Census run(TableText table, Scratch scratch, AtomicLong greatestNumber, Consumer<Fault> faults)
            throws IOException {
        Layout layout = table.layout();
        Inspector inspector = new Inspector(layout);
        int keyParts = layout.key().length;
        List<Census> counts = Collections.synchronizedList(new ArrayList<>());
        try (VersionGroups groups = new VersionGroups(scratch, layout, false)) {
            table.scan(row -> {
                row.checkEncoding();
                Entries entries = new Entries();
                List<Fault> found = new ArrayList<>();
                for (int record = 0; record < row.chunk().count(); record++) {
                    Fault fault = row.inspect(record, inspector);
                    if (fault != null) {
                        found.add(inspector.at(fault, table.places(), row.place(record)));
                    }
                    if (fault == null || !fault.kind().isUnreadable()) {
                        groups.pack(row, record, entries);
                        if (layout.sequence() != Names.ABSENT) {
                            greatestNumber.accumulateAndGet(Numbers.wholePart(row.value(layout.sequence())), Math::max);
                        }
                    }
                }
                return () -> {
                    groups.entries().add(entries);
                    found.forEach(faults);
                };
            });
            groups.entries().index();
            groups.entries()
                    .visit(
                            () -> {
                                Census counted = new Census();
                                counts.add(counted);
                                return keys -> {
                                    List<Fault> found = new ArrayList<>();
                                    for (Entry entry : keys) {
                                        inspector.check(
                                                () -> entry.key(keyParts),
                                                groups.read(entry).versions(),
                                                table.places(),
                                                counted,
                                                found);
                                    }
                                    return () -> found.forEach(faults);
                                };
                            },
                            new BitSet());
        }
        Census census = new Census();
        counts.forEach(census::add);
        return census;
    }
}
