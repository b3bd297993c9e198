package zipper.cli.commands;

import java.io.IOException;
import org.apache.commons.io.function.IOFunction;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.engine.Committer;
import zipper.engine.Expire;
import zipper.engine.LoadCommands;
import zipper.engine.Repair;
import zipper.engine.Report;
import zipper.engine.Undo;
import zipper.settings.Setting;

/** A command that changes a table with no input, and only hands its flags to the engine. */
final class MendingCommand extends Command {
    private static final Option<When> TO = Option.requiredDate("--to", "The last day to keep.");
    private static final Option<When> DATE = Option.requiredDate("--date", "The load's day.");
    private static final Option<When> BEFORE = Option.requiredDate("--before", "The first day of history to keep.");
    private static final Option<Boolean> KEEP_ROWS =
            Option.toggle("Trim only the ledger, and keep every row.", "--keep-rows");

    static final Command ROLLBACK = new MendingCommand(
            "rollback",
            "Take out every load after a day.",
            "zipper rollback --to 2015-08-20",
            call -> {
                long time = call.get(TO).last(call.table());
                return committer -> LoadCommands.of(committer).rollback(time);
            },
            TO);
    static final Command REVERT = new MendingCommand(
            "revert",
            "Take out one day's load, and keep the later ones.",
            "zipper revert --date 2015-08-21 --dry-run",
            call -> {
                long time = call.get(DATE).first(call.table());
                return committer -> LoadCommands.of(committer).revert(time);
            },
            DATE);
    static final Command UNDO = new MendingCommand(
            "undo",
            "Take back the last change. It goes back one step only.",
            "zipper undo",
            call -> committer -> new Undo(committer).run(false));
    static final Command REDO = new MendingCommand(
            "redo",
            "Bring back the change that undo took back.",
            "zipper redo",
            call -> committer -> new Undo(committer).run(true));
    static final Command REPAIR = new MendingCommand(
            "repair",
            "Mend what verify finds, and accept the table into the ledger. It drops versions that cover no day. Where versions overlap, the later start ends the earlier version. If two start together, it keeps the later row. undo brings the faulty file back.",
            "zipper repair --dry-run",
            call -> {
                call.warnOfInput();
                return committer -> new Repair(committer).run();
            });
    static final Command EXPIRE = new MendingCommand(
            "expire",
            "Drop the history before a day. It removes the versions that had ended by then, and the ledger's record of earlier loads. Afterwards you cannot mend any load up to that day.",
            "zipper expire --before 2015-01-01 --dry-run",
            call -> {
                long time = call.get(BEFORE).first(call.table());
                return committer -> new Expire(committer).run(time, call.get(KEEP_ROWS));
            },
            BEFORE,
            KEEP_ROWS);

    /** Reads the flags, before the table is locked. */
    private interface Plan extends IOFunction<Invocation, IOFunction<Committer, Report>> {}

    private final Plan plan;

    private MendingCommand(String name, String description, String example, Plan plan, Option<?>... options) {
        super(name, Kind.WRITES, description, example, options);
        this.plan = plan;
    }

    @Override
    Setting.Need need(Flags flags) {
        return name.matches("undo|redo") ? Setting.Need.TABLE : Setting.Need.COMPARISON;
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        IOFunction<Committer, Report> change = plan.apply(invocation);
        invocation.change(false, committer -> invocation.report(change.apply(committer)));
    }
}
