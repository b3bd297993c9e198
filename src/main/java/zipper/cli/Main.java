package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.input.BrokenInputStream;
import zipper.cli.commands.Command;
import zipper.cli.commands.Invocation;
import zipper.cli.options.Flags;
import zipper.cli.terminal.Environment;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Secrets;
import zipper.diagnostics.Wording;
import zipper.machine.Host;
import zipper.settings.Settings;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        int code = run(
                List.of(args),
                new Environment(
                        Path.of(""),
                        new FileOutputStream(FileDescriptor.out),
                        err,
                        System.getenv(),
                        progress -> new Host(stdin(), progress)));
        SparkSubmit.muteShutdown(System.getenv());
        System.exit(SparkSubmit.exitCode(code, System.getenv()));
    }

    /** Runs one command line, and returns its exit code. */
    public static int run(List<String> args, Environment environment) {
        Invocation invocation = null;
        // Until the command line is read, which may itself fail.
        boolean json = args.contains("--json");
        try {
            Grammar.Parsed parsed = Grammar.parse(args);
            Flags flags = parsed.flags();
            Command command = parsed.command();
            json = flags.get(Flags.JSON);
            Log.beVerbose(flags.get(Flags.VERBOSE));
            Secrets.forgetAll();
            if (flags.get(Flags.VERSION)) {
                environment.print("zipper " + Help.version() + "\n");
            } else if (command == null && !flags.get(Flags.HELP)) {
                environment.err().print(Help.overview());
                return ExitCodes.of(Failure.Kind.USAGE);
            } else if (command == null || flags.get(Flags.HELP)) {
                environment.print(command == null ? Help.overview() : Help.of(command));
            } else {
                requireDecoded(args, command);
                invocation = new Invocation(command, flags, environment);
                Settings spark = command.sparkSettings(invocation);
                if (spark != null && !SparkSubmit.isInside()) {
                    return SparkSubmit.run(spark, args, flags.get(Flags.VERBOSE), environment.variables());
                }
                SparkSubmit.dieWithParent(environment.variables());
                command.run(invocation);
            }
            return 0;
        } catch (Exception | OutOfMemoryError thrown) {
            return ExitCodes.report(thrown, invocation, json, environment);
        }
    }

    /** The launcher says so if stdin was closed, which is not the same as empty. */
    private static InputStream stdin() {
        return System.getenv("ZIPPER_NO_STDIN") == null
                ? System.in
                : new BrokenInputStream(Failure.noInput("stdin is closed, so there is no input to read."));
    }

    /** Java turns what its locale cannot decode into U+FFFD. A question may ask for that very character. */
    private static void requireDecoded(List<String> args, Command command) {
        boolean decodes = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));
        for (String arg : args) {
            if (arg.contains("\uFFFD") && !(decodes && command.kind == Command.Kind.READS)) {
                throw Failure.usage(
                        "the argument " + Wording.quoted(arg)
                                + (decodes ? " is not UTF-8." : " is not ASCII, and Java runs without a UTF-8 locale."),
                        "Put it in zipper.toml, saved as UTF-8"
                                + (decodes ? "." : ", or install such a locale; `locale -a` lists them."));
            }
        }
    }
}
