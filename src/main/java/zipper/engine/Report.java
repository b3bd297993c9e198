package zipper.engine;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import java.util.List;
import zipper.diagnostics.Wording;
import zipper.history.Grain;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.State;
import zipper.schema.Names;

/** What a writing command did: one line for people, and the same as fields for programs. */
public final class Report {
    public final JsonObject fields = new JsonObject();
    private final StringBuilder line;
    private String separator = ": ";

    /** {@code time} is that of the load or the bound, if the command has one; else empty. */
    Report(String action, String time) {
        line = new StringBuilder(time.isEmpty() ? action : time);
        fields.addProperty("action", action);
        if (!time.isEmpty()) {
            fields.addProperty("date", time);
        }
    }

    public static Report plain(String action, String message) {
        return new Report(action, "").say(message).with("message", message);
    }

    public String line() {
        return line.toString();
    }

    /** Adds a clause to the line. */
    Report say(String words) {
        line.append(separator).append(words);
        separator = ", ";
        return this;
    }

    /** Adds a remark, which stands apart from the counts. */
    Report note(String words) {
        separator = "; ";
        return say(words);
    }

    Report with(String field, String text) {
        fields.addProperty(field, text);
        return this;
    }

    Report with(String field, long number) {
        fields.addProperty(field, number);
        return this;
    }

    /** As in "3 rows removed". */
    Report count(String field, long number, String noun, String verb) {
        return with(field, number).say(Wording.count(number, noun) + " " + verb);
    }

    /** As in "3 added". */
    Report count(String field, long number) {
        return with(field, number).say(number + " " + field);
    }

    Report removed(long rows) {
        return count("removed", rows, "row", "removed");
    }

    /** Ends it with the table's size. */
    Report leaving(State state) {
        return with("open", state.open())
                .with("rows", state.rows())
                .note(state.open() + " open of " + Wording.count(state.rows(), "row"));
    }

    /** Of a merge, amend, retry or revert. */
    static Report ofLoad(String action, String time, Staged staged, State after) {
        Tally tally = staged.tally();
        Report report = new Report(action, time)
                .count("added", tally.get(Count.ADDED))
                .count("changed", tally.get(Count.CHANGED))
                .count("deleted", tally.get(Count.DELETED))
                .count("unchanged", tally.get(Count.UNCHANGED))
                .with("overwritten", tally.get(Count.OVERWRITTEN));
        List<String> names = staged.layout().businessColumns();
        JsonObject columns = new JsonObject();
        tally.columns().forEach((column, change) -> columns.addProperty(names.get(column), change.keys()));
        report.fields.add("columns", columns);
        if (staged.layout().id != Names.ABSENT || staged.layout().sequence != Names.ABSENT) {
            // A version is known by its key and start, so one whose start moves is dropped and made anew.
            long gone = tally.get(Count.DROPPED);
            report.with("gone", gone);
            if (gone > 0) {
                report.note(Wording.count(gone, "version id") + " gone");
            }
        }
        return report.leaving(after);
    }

    /** Of a command that leaves the table in some generation: init, undo or redo. */
    static Report ofGeneration(Journal.Line change, Generation now, Grain grain) {
        Report report = new Report(change.action(), "");
        State state = now.state();
        boolean isSound =
                state != null && now.contents().exists() && state.contents().matches(now.contents());
        if (!isSound) {
            report = plain(
                    change.action(), now.contents().exists() ? "the table needs `zipper repair`" : "there is no table");
        } else if (now.loads().isEmpty()) {
            report.say("no loads");
        } else {
            String last = grain.text(now.loads().last());
            report.with("date", last).say("the last load is " + last);
        }
        if (!change.subject().isEmpty()) {
            String which = (change.subject() + " " + change.date()).strip();
            report.with("change", which)
                    .say("after " + (change.action().equals("undo") ? "taking" : "bringing") + " back " + which);
        }
        return isSound ? report.leaving(requireNonNull(state)) : report;
    }
}
