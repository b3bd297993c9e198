package zipper.cli.commands;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.settings.EngineTraits;
import zipper.settings.Setting;
import zipper.settings.Settings;

/** One command: how help shows it, the options that it alone takes, and what it does. */
public abstract class Command {

    /** Decides which shared options a command takes. */
    public enum Kind {
        WRITES,
        READS,
        OTHER;

        public List<Option<?>> options() {
            return switch (this) {
                case WRITES -> List.of(Flags.DRY_RUN, Flags.FORCE, Flags.WAIT, Flags.JSON, Flags.QUIET);
                case READS -> List.of(Flags.OUTPUT, Flags.EXCEL, Flags.FORCE);
                case OTHER -> List.of();
            };
        }
    }

    public final String name;
    public final Kind kind;

    /** Its first sentence is the summary. */
    public final String description;

    public final String example;
    public final List<Option<?>> options;

    protected Command(String name, Kind kind, String description, String example, Option<?>... options) {
        this.name = name;
        this.kind = kind;
        this.description = description;
        this.example = example;
        this.options = List.of(options);
    }

    /** Those that work on a table. */
    public static List<Command> ofTables() {
        return List.of(
                new InitCommand(),
                new MergeCommand(),
                new BackfillCommand(),
                MendingCommand.ROLLBACK,
                MendingCommand.REVERT,
                MendingCommand.UNDO,
                MendingCommand.REDO,
                MendingCommand.REPAIR,
                new EraseCommand(),
                MendingCommand.EXPIRE,
                new AsOfCommand(),
                new HistoryCommand(),
                new DiffCommand(),
                new LogCommand(),
                new StatusCommand(),
                new VerifyCommand(),
                new DdlCommand());
    }

    /** The settings with which it must run inside Spark; null if it need not. */
    public @Nullable Settings sparkSettings(Invocation invocation) throws IOException {
        return kind == Kind.OTHER || invocation.settings().engine() != EngineTraits.SPARK
                ? null
                : invocation.settings();
    }

    /** Those that its help shows. */
    public List<Setting> mainSettings() {
        return kind == Kind.OTHER ? List.of() : List.of(Setting.TABLE, Setting.KEY);
    }

    Setting.Need need(Flags flags) {
        return kind == Kind.WRITES ? Setting.Need.COMPARISON : Setting.Need.TABLE;
    }

    public abstract void run(Invocation invocation) throws IOException;
}
