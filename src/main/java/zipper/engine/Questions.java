package zipper.engine;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.DAWN;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Guards;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Census;
import zipper.history.Comparison;
import zipper.history.Grain;
import zipper.history.Load;
import zipper.history.Period;
import zipper.history.Row;
import zipper.history.Ticks;
import zipper.history.Unchanged;
import zipper.ledger.Journal;
import zipper.ledger.LoadLog;
import zipper.ledger.State;
import zipper.rows.Inspector;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.schema.Names;
import zipper.schema.Schema;
import zipper.settings.Settings;

/** The commands that read: asof, history, diff, log and verify. */
public final class Questions {
    private final Table table;
    private final Settings settings;
    private final LedgerCheck check;
    private final @Nullable State state;
    private final String name;
    private final Guards guards;
    private boolean changeIsTold;

    public Questions(Table table, Settings settings, Guards guards) throws IOException {
        this.guards = guards;
        this.table = table;
        this.settings = settings;
        this.check = new LedgerCheck(table, settings);
        this.state = check.recorded();
        this.name = settings.table().name();
        check.requireTable();
        try {
            table.layout();
        } catch (Failure misfit) {
            // The settings are the ledger's, so it may be the header that was changed.
            if (state != null) {
                check.requireMatch(state.contents());
            }
            throw misfit;
        }
    }

    public Layout layout() throws IOException {
        return table.layout();
    }

    /** The table's, with the types of the numbers and times that zipper generates. */
    public Schema schema() throws IOException {
        Layout layout = layout();
        Map<String, String> types = table.schema().types();
        Map.of("bigint", layout.sequence, "timestamp", layout.loadedAt).forEach((type, column) -> {
            if (column != Names.ABSENT) {
                types.put(layout.columns().get(column), type);
            }
        });
        return Schema.of(layout.columns(), types);
    }

    /** Warns of the given times that lie outside the loads. */
    public void warnAbout(long... times) throws IOException {
        if (state == null) {
            return;
        }
        LoadLog loads = state.loads();
        for (long time : LongStream.of(times)
                .filter(time -> time != DAWN && time != FOREVER)
                .distinct()
                .toArray()) {
            if (!loads.isEmpty() && Grain.DAY.floor(time) > loads.last()) {
                Log.warn(Ticks.text(time) + " is after the last load, " + Ticks.text(loads.last()) + ".");
            } else if (Dating.of(settings).followsLoads()
                    && state.expiredBefore() == DAWN
                    && !loads.isEmpty()
                    && !loads.hasAnyIn(Period.through(DAWN, settings.grain().lastOfDay(time)))) {
                Log.warn(Ticks.text(time) + " is before the first load, "
                        + Ticks.text(loads.from(DAWN).firstKey()) + ".");
            }
        }
    }

    /** For an answer that comes from the ledger, and is right whatever the rows are. */
    public void warnIfChanged() throws IOException {
        if (isChanged()) {
            Log.warn(name + " was changed outside zipper; check it with `zipper verify`.");
        }
    }

    /** True only once. */
    private boolean isChanged() throws IOException {
        boolean changed = state != null && !changeIsTold && table.plainlyDiffersFrom(state.contents());
        changeIsTold |= changed;
        return changed;
    }

    /** Checks the table before it is read, and again afterwards, when the scan has learnt the checksums of what it read. */
    private void fromRows(IORunnable answering) throws IOException {
        checkUnchanged();
        answering.run();
        checkUnchanged();
    }

    private void checkUnchanged() throws IOException {
        if (isChanged()) {
            Doubts doubts = new Doubts();
            doubts.add(
                    Guard.CHANGED_TABLE,
                    name + " was changed outside zipper, so the answer may come from a table that is cut short.",
                    "Check it with `zipper verify`, and restore it or accept it with `zipper repair`.");
            guards.judge(doubts);
        }
    }

    /** For an answer that claims to be the whole table at these times. Without a ledger, nothing says that a key has one version. */
    private void checkWholeAt(long... times) throws IOException {
        long earliest = LongStream.of(times).min().orElseThrow();
        if (lacksRowsAt(earliest)) {
            throw Failure.refused(
                    Ticks.text(earliest) + " is too early: `zipper expire` has dropped the versions that had ended by "
                            + droppedBefore() + ".",
                    "Ask about that time or a later one, or query a backup.");
        }
        if (state == null && !guards.allows(Guard.FAULTY_TABLE)) {
            Doubts doubts = new Doubts();
            table.check(fault -> {
                if (LongStream.of(times).anyMatch(fault.doubled()::holds)) {
                    doubts.add(
                            Guard.FAULTY_TABLE,
                            fault.describe(name),
                            "Such a key would have two rows in the answer. Mend it with `zipper repair`.");
                }
            });
            guards.judge(doubts);
        }
    }

    private String droppedBefore() {
        State known = requireNonNull(state);
        return known.note(known.note(State.Note.DROPPED).isEmpty() ? State.Note.EXPIRED : State.Note.DROPPED);
    }

    private boolean lacksRowsAt(long time) throws IOException {
        if (state == null || time >= state.expiredBefore() || droppedBefore().equals(State.NOTHING_DROPPED)) {
            return false;
        }
        if (!state.note(State.Note.DROPPED).isEmpty()) {
            return time < Ticks.parse(droppedBefore());
        }
        // Format 2 did not record --keep-rows, but a version that had ended shows it.
        long expired = state.expiredBefore();
        Layout layout = layout();
        AtomicBoolean kept = new AtomicBoolean(!Dating.of(settings).followsLoads());
        table.select(new Period(DAWN, expired), new int[] {layout.end}, (Answer.Rows)
                end -> kept.compareAndSet(false, layout.until(end.get(0)) <= expired));
        return !kept.get();
    }

    public void asOf(long time, int[] columns, Answer answer) throws IOException {
        checkWholeAt(time);
        select(Period.through(time, time), columns, answer);
    }

    /** Every version that holds at some time of the period. */
    public void history(Period period, int[] columns, Answer answer) throws IOException {
        warnOfExpiry(period);
        select(period, columns, answer);
    }

    /** Only where the period was asked for. A history without bounds is what the table has. */
    private void warnOfExpiry(Period period) throws IOException {
        long asked = period.from() == DAWN ? period.until() - 1 : period.from();
        if (lacksRowsAt(asked)) {
            Log.warn("history before " + droppedBefore()
                    + " has expired, so these are only the versions that lasted longer.");
        }
    }

    private void select(Period period, int[] columns, Answer answer) throws IOException {
        fromRows(() -> {
            answer.header(layout().names(columns));
            table.select(period, columns, answer);
        });
    }

    /** One key's rows, by start date. */
    public List<Row> historyOf(Row key) throws IOException {
        Layout layout = layout();
        List<Row> rows = new ArrayList<>();
        fromRows(() ->
                table.select(Set.copyOf(new KeyTypes(table, settings).asStored(List.of(key))), (Answer.Rows) row -> {
                    if (rows.add(row) && rows.size() > Inspector.MOST_ROWS_PER_KEY) {
                        throw new Inspector(layout).tooManyRows(key);
                    }
                }));
        if (rows.isEmpty()) {
            Log.warn(name + " has no key " + layout.describe(key) + ".");
        }
        rows.sort(Comparator.comparingLong(row -> layout.period(row).from()));
        return rows;
    }

    /** With {@code wholeRows}, a changed key gets one line with all its values, and not one for each column that differs. */
    public void diff(long from, long to, boolean wholeRows, Answer answer) throws IOException {
        checkWholeAt(from, to);
        fromRows(() -> compare(from, to, wholeRows, answer));
    }

    /** The types that the last load's source gave. */
    private Map<String, String> lastTypes() throws IOException {
        LoadLog loads = table.ledger().loads();
        return loads.isEmpty()
                ? Map.of()
                : loads.from(loads.last()).firstEntry().getValue().matching().types();
    }

    private void compare(long from, long to, boolean wholeRows, Answer answer) throws IOException {
        Layout layout = layout();
        List<String> columns = layout.businessColumns();
        Comparison tracked = new MatchingRules(settings)
                .ofLoad(layout, Unchanged.SKIP, lastTypes())
                .tracked(new Comparison.Columns(columns, columns.size(), settings.spelling()));
        List<String> header = new ArrayList<>(List.of("change"));
        header.addAll(wholeRows ? columns : layout.names(layout.key()));
        header.addAll(wholeRows ? List.of() : List.of("column", "old", "new"));
        answer.header(header);
        table.compare(from, to, (before, after) -> {
            Row values = requireNonNull(after == null ? before : after);
            if (before == null || after == null) {
                String kind = before == null ? "added" : "removed";
                answer.row(wholeRows ? change(kind, values) : change(kind, layout.keyOf(values), null, null, null));
            } else if (tracked.agree(before, after)) {
                return;
            } else if (wholeRows) {
                answer.row(change("changed", after));
            } else {
                for (int i = 0; i < columns.size(); i++) {
                    if (tracked.differsIn(i, before, after)) {
                        answer.row(change("changed", layout.keyOf(after), columns.get(i), before.get(i), after.get(i)));
                    }
                }
            }
        });
    }

    private static Row change(String kind, Row values, @Nullable String... more) {
        return new Row(ArrayUtils.addAll(ArrayUtils.addFirst(values.toArray(), kind), more));
    }

    /** The recorded loads or, for a table with no ledger, those that adoption would infer. */
    public Collection<Load> loads() throws IOException {
        return (state != null ? state : check.current()).loads().from(DAWN).values();
    }

    public List<Journal.Line> changes() throws IOException {
        return table.stored().changes();
    }

    /** A table's size and, unless it is sound and matches an intact ledger, the objection to it. */
    public record Verdict(Census census, @Nullable Failure objection) {}

    /** Answers with the faults. */
    public Verdict verify(Answer answer) throws IOException {
        changeIsTold = true;
        // A writer deletes what its new ledger no longer names.
        List<Failure> damage = LedgerDamage.of(table).failures();
        boolean damaged = !damage.isEmpty()
                && table.publisher().latestSerial() <= table.ledger().serial();
        answer.header(List.of("fault", "key", "line", "detail"));
        AtomicLong faults = new AtomicLong();
        Census census = table.check(fault -> {
            faults.incrementAndGet();
            answer.row(new Row(
                    fault.kind().label(),
                    fault.key(),
                    fault.line() == 0 ? null : Long.toString(fault.line()),
                    (fault.part().isEmpty() ? "" : fault.part() + ": ") + fault.detail()));
        });
        if (faults.get() > 0) {
            return new Verdict(
                    census,
                    Failure.unsound(
                            name + " has " + Wording.count(faults.get(), "fault") + ".",
                            "`zipper repair --dry-run` shows what a repair would do."));
        }
        if (state != null && !state.contents().matches(table.contents())) {
            return new Verdict(
                    census,
                    Failure.unsound(
                            name
                                    + " has no faulty rows, but was changed outside zipper: it no longer matches its ledger."
                                    + table.contents().differencesFrom(state.contents()),
                            "Restore it, or accept it with `zipper repair`."));
        }
        if (state != null && state.rows() != census.rowsFound()) {
            return new Verdict(census, LedgerCheck.miscounted(name, census.rowsFound(), state.rows()));
        }
        Failure future = state == null ? check.futureDate(census) : null;
        if (future != null) {
            Log.warn(String.join(" ", future.lines()));
        }
        return new Verdict(census, damaged ? damage.get(0) : null);
    }
}
