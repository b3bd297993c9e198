package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.local.Host;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.exit(run(
                List.of(args),
                new Surroundings(
                        Path.of(""),
                        new FileOutputStream(FileDescriptor.out),
                        err,
                        System.getenv(),
                        progress -> new Host(System.in, progress))));
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(List<String> args, Surroundings surroundings) {
        try {
            Grammar.Parsed parsed = Grammar.parse(args);
            Flags flags = parsed.flags();
            Command command = parsed.command();
            Log.beVerbose(flags.isOn("--verbose"));
            if (flags.isOn("--version")) {
                surroundings.print("zipper " + Help.version() + "\n");
            } else if (command == null && !flags.isOn("--help")) {
                surroundings.err().print(Help.overview());
                return ExitCodes.of(Failure.Kind.USAGE);
            } else if (command == null || flags.isOn("--help")) {
                surroundings.print(command == null ? Help.overview() : Help.of(command));
            } else {
                Invocation invocation = new Invocation(flags, surroundings);
                if (command.usesEngine() && invocation.settings().spark() != null && !SparkSubmit.isInside()) {
                    return SparkSubmit.run(
                            invocation.settings(), args, flags.isOn("--verbose"), surroundings.variables());
                }
                SparkSubmit.dieWithParent(surroundings.variables());
                command.run(invocation);
            }
            return 0;
        } catch (Exception | OutOfMemoryError thrown) {
            return ExitCodes.report(thrown, surroundings.err());
        }
    }
}
