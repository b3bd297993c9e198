package zipper.engine;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import zipper.diagnostics.Wording;
import zipper.history.Counts;
import zipper.history.Grain;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.State;
import zipper.settings.GeneratedColumns;

/** What a writing command did: one line for people, and the same as fields for programs. */
public record Report(String line, JsonObject fields) {

    /** Of a merge, amend, retry or revert. */
    static Report ofLoad(String action, String time, Staged staged, State after) {
        Counts counts = staged.tally().counts();
        List<String> names = staged.layout().businessColumns();
        JsonObject columns = new JsonObject();
        staged.tally().columns().forEach((column, change) -> columns.addProperty(names.get(column), change.keys()));
        JsonObject fields = dated(action, time);
        fields.addProperty("added", counts.added());
        fields.addProperty("changed", counts.changed());
        fields.addProperty("deleted", counts.deleted());
        fields.addProperty("unchanged", counts.unchanged());
        fields.addProperty("overwritten", staged.tally().get(Count.OVERWRITTEN));
        fields.add("columns", columns);
        String line = time + ": " + counts.added() + " added, " + counts.changed() + " changed, " + counts.deleted()
                + " deleted, " + counts.unchanged() + " unchanged";
        GeneratedColumns generated = staged.layout().table().generated();
        if (generated.id() != null || generated.sequence() != null) {
            // A version is known by its key and start, so one whose start moves is dropped and made anew.
            long gone = staged.tally().get(Count.DROPPED);
            fields.addProperty("gone", gone);
            line += gone == 0 ? "" : "; " + Wording.count(gone, "version id") + " gone";
        }
        return sized(line, fields, after);
    }

    /** With the input's rows that were set aside, and those that have erased keys. */
    Report leavingOut(long rejected, long erased) {
        fields.addProperty("rejected", rejected);
        fields.addProperty("erased", erased);
        return this;
    }

    public long erased() {
        return fields.has("erased") ? fields.get("erased").getAsLong() : 0;
    }

    static Report ofRollback(String time, int loads, Tally tally, State after) {
        long removed = tally.get(Count.DROPPED);
        long reopened = tally.get(Count.REOPENED);
        JsonObject fields = dated("rollback", time);
        fields.addProperty("loads", loads);
        fields.addProperty("removed", removed);
        fields.addProperty("reopened", reopened);
        String line = time + ": " + Wording.count(loads, "later load") + " taken out, " + Wording.count(removed, "row")
                + " removed, " + reopened + " reopened";
        return sized(line, fields, after);
    }

    /** {@code twins} names the versions that were stored both as open and as deleted. */
    static Report ofRepair(long faults, long removed, String twins, State after) {
        JsonObject fields = action("repair");
        fields.addProperty("faults", faults);
        fields.addProperty("removed", removed);
        if (!twins.isEmpty()) {
            fields.addProperty("twins", twins);
        }
        return sized(
                "repair: " + Wording.count(faults, "fault") + " mended, " + Wording.count(removed, "row") + " removed"
                        + (twins.isEmpty() ? "" : "; kept the later row of " + twins),
                fields,
                after);
    }

    static Report ofErase(int keys, long removed, List<String> copies, State after) {
        JsonObject fields = action("erase");
        fields.addProperty("keys", keys);
        fields.addProperty("removed", removed);
        fields.add("copies", new JsonArray());
        copies.forEach(fields.getAsJsonArray("copies")::add);

        return sized(
                "erase: " + Wording.count(keys, "key") + " erased, " + Wording.count(removed, "row") + " removed",
                fields,
                after);
    }

    static Report ofLift(int keys, State after) {
        JsonObject fields = action("lift");
        fields.addProperty("keys", keys);
        return sized("lift: " + Wording.count(keys, "key") + " let back in", fields, after);
    }

    static Report ofExpiry(String time, int loads, long removed, State after) {
        JsonObject fields = dated("expire", time);
        fields.addProperty("loads", loads);
        fields.addProperty("removed", removed);
        return sized(
                time + ": " + Wording.count(loads, "earlier load") + " forgotten, " + Wording.count(removed, "row")
                        + " removed",
                fields,
                after);
    }

    /** Of a command that leaves the table in some generation: init, undo or redo. */
    static Report ofGeneration(Journal.Line change, Generation now, Grain grain) {
        State state = now.state();
        String action = change.action();
        String which = change.subject().isEmpty()
                ? ""
                : ", after " + (action.equals("undo") ? "taking" : "bringing") + " back "
                        + (change.subject() + " " + change.date()).strip();
        Report report;
        if (!now.contents().exists() || state == null || !state.contents().matches(now.contents())) {
            Report plain =
                    plain(action, now.contents().exists() ? "the table needs `zipper repair`" : "there is no table");
            report = new Report(plain.line + which, plain.fields);
        } else if (state.loads().isEmpty()) {
            report = sized(action + ": no loads" + which, action(action), state);
        } else {
            report = sized(
                    action + ": the last load is " + grain.text(state.loads().last()) + which,
                    dated(action, grain.text(state.loads().last())),
                    state);
        }
        if (!which.isEmpty()) {
            report.fields.addProperty("change", (change.subject() + " " + change.date()).strip());
        }
        return report;
    }

    public static Report plain(String action, String message) {
        JsonObject fields = action(action);
        fields.addProperty("message", message);
        return new Report(action + ": " + message, fields);
    }

    private static JsonObject action(String action) {
        JsonObject fields = new JsonObject();
        fields.addProperty("action", action);
        return fields;
    }

    private static JsonObject dated(String action, String time) {
        JsonObject fields = action(action);
        fields.addProperty("date", time);
        return fields;
    }

    private static Report sized(String line, JsonObject fields, State state) {
        fields.addProperty("open", state.open());
        fields.addProperty("rows", state.rows());
        return new Report(line + "; " + state.open() + " open of " + Wording.count(state.rows(), "row"), fields);
    }
}
