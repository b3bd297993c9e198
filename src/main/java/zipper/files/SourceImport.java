package zipper.files;

import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.files.parts.NewRows;
import zipper.files.parts.Rewrite;
import zipper.files.parts.TableText;
import zipper.history.InputRow;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.history.Version;
import zipper.input.Feeds;
import zipper.input.InputRows;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.spill.Entry;
import zipper.time.Dates;
import zipper.time.Moment;
import zipper.time.Zone;

/** Stages a new table from the source that {@code init} was given. */
final class SourceImport {
    private final InputRows input;
    private final SourceLedger origin;
    private final @Nullable String openedOn;
    private final AtomicLong greatestNumber;
    private volatile boolean converted;

    /** With no {@code openedOn}, the source is a zipper table already. */
    SourceImport(InputRows input, SourceLedger origin, @Nullable String openedOn, AtomicLong greatestNumber) {
        this.input = input;
        this.origin = origin;
        this.openedOn = openedOn;
        this.greatestNumber = greatestNumber;
    }

    Zone.Use zoneUse() {
        return converted ? Zone.Use.CONVERSION : input.findings().zoneUse();
    }

    TableText stage(Feeds feeds, IOFunction<Layout, Rewrite> rewrites) throws IOException {
        InputRules rules = origin.reading();
        if (openedOn == null) {
            input.readWhole(feeds, rules);
        } else {
            input.readByKey(feeds, rules, false);
        }
        Layout layout = input.layout();
        Names columns = new Names(layout.businessColumns());
        if (openedOn != null && !columns.has(openedOn)) {
            throw Failure.usage(
                    "--opened-on names the column " + Wording.quoted(openedOn) + ", which the table would not have.",
                    columns.suggest(openedOn));
        }
        int opening = columns.positionOf(openedOn);
        boolean renewsIds = input.fills(layout.id()) && origin.hasOtherKeys(input);
        if (renewsIds) {
            Log.warn("the keys are not the source's, so the ids are made anew.");
        }
        greatestNumber.accumulateAndGet(input.fills(layout.sequence()) ? origin.greatestNumber() : 0, Math::max);
        try (Rewrite rewrite = rewrites.apply(layout)) {
            input.rows().visit(entries -> {
                NewRows.Lines rows = rewrite.newRows.new Lines();
                for (Entry entry : entries) {
                    InputRow row = input.row(entry);
                    if (openedOn == null) {
                        @Nullable String[] given = input.asWholeRow(row);
                        if (renewsIds) {
                            given[layout.id()] = null;
                        }
                        Row fields = layout.completed(given, rewrite.now);
                        String number = input.fills(layout.sequence()) ? given[layout.sequence()] : null;
                        if (number != null && !number.isEmpty()) {
                            greatestNumber.accumulateAndGet(Numbers.wholePart(number), Math::max);
                            rows.add(fields);
                        } else {
                            rows.addNew(fields, row.order());
                        }
                    } else if (!row.deletes()) {
                        long from = time(
                                rules.settings(),
                                row.values().get(opening),
                                () -> input.place(row.place()) + ": " + openedOn);
                        rows.addNew(layout.fields(new Version(row.values(), from, FOREVER), rewrite.now), row.order());
                    }
                }
                return rows::deliver;
            });
            return rewrite.finish();
        }
    }

    private long time(Settings settings, @Nullable String text, Supplier<String> place) {
        try {
            TableSettings table = settings.table();
            Dates dates = settings.input().dates();
            String written = Objects.toString(text, "");
            // By day, the date counts as it is written.
            Moment moment = table.grain().isDay()
                    ? dates.parse(written, Failure.Kind.REFUSED)
                    : dates.parseWhole(written, Failure.Kind.REFUSED);
            if (!table.grain().isDay() && moment.offset() != null) {
                converted = true;
            }
            long time = table.grain().isDay()
                    ? Ticks.of(moment.date())
                    : table.grain().floor(Ticks.of(table.zone().wallClock(moment)));
            if (table.zone().isAfterTomorrow(time)) {
                throw Failure.refused(
                        Ticks.text(time) + " is later than tomorrow.", "Correct the row, or open on another column.");
            }
            return time;
        } catch (Failure failure) {
            throw failure.at(place.get());
        }
    }
}
