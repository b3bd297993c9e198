package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

/** One command: how help shows it, the flags that it alone takes, and what it does. */
abstract class Command {

    /** Decides which shared flags a command takes. */
    enum Kind {
        WRITES,
        READS,
        OTHER
    }

    final String name;
    final Kind kind;
    final String summary;
    final String example;

    Command(String name, Kind kind, String summary, String example) {
        this.name = name;
        this.kind = kind;
        this.summary = summary;
        this.example = example;
    }

    static List<Command> all() {
        return List.of(
                new InitCommand(),
                new MergeCommand(),
                new BackfillCommand(),
                new RollbackCommand(),
                new RevertCommand(),
                new UndoCommand(),
                new RedoCommand(),
                new RepairCommand(),
                new AsOfCommand(),
                new HistoryCommand(),
                new DiffCommand(),
                new LogCommand(),
                new VerifyCommand(),
                new DdlCommand(),
                new CompletionCommand(),
                new HelpCommand());
    }

    List<ArgSpec> arguments() {
        return List.of();
    }

    /** More than the summary, for the command's own help. */
    String details() {
        return "";
    }

    /** Whether it must run inside Spark when that is the engine. */
    boolean usesEngine() {
        return kind != Kind.OTHER;
    }

    abstract void run(Invocation invocation) throws IOException;
}
