package zipper.cli.options;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;

/** A parsed command line, and the options that commands share. */
public record Flags(ParseResult result) {
    public static final Option<Optional<String>> CONFIG =
            Option.text("FILE", "The settings file; by default ./zipper.toml.", "-c", "--config");
    public static final Option<Boolean> VERBOSE = Option.toggle("Say more on stderr.", "-v", "--verbose");
    public static final Option<Boolean> HELP = new Option<>(
            () -> OptionSpec.builder("-h", "--help").usageHelp(true).build(), ParseResult::isUsageHelpRequested);
    public static final Option<Boolean> VERSION = new Option<>(
            () -> OptionSpec.builder("-V", "--version").versionHelp(true).build(), ParseResult::isVersionHelpRequested);

    public static final Option<Boolean> DRY_RUN = Option.toggle("Report as usual, and write nothing.", "--dry-run");
    public static final Option<Boolean> FORCE =
            Option.toggle("Override every guard, and name those that trip.", "--force");
    public static final Option<Duration> WAIT = Option.text(
                    "SECONDS", "Wait this long for another run's lock.", "--wait")
            .map(seconds -> duration(seconds.orElse("0")));
    public static final Option<Boolean> JSON = Option.toggle("Report as JSON, one object per load.", "--json");
    public static final Option<Boolean> QUIET = Option.toggle("Print no report.", "-q", "--quiet");

    public static final Option<Optional<String>> OUTPUT = Option.text(
            "FILE",
            "Write to this file. It is CSV unless its name ends in .parquet, .jsonl or .json.",
            "-o",
            "--output");
    public static final Option<Boolean> EXCEL = Option.toggle("Add a BOM, and keep formulas as text.", "--excel");

    public static final Option<Long> LIMIT = Option.count("N", "Show no more rows than this.", "--limit");
    public static final Option<Optional<String>> COLUMNS =
            Option.text("NAMES", "Show these columns, with commas between them.", "--columns");
    public static final Option<List<String>> KEY = Option.words(
            "KEY-PART...", "0..*", "One value for each key column. Put -- before a value that starts with a dash.");

    public <T> T get(Option<T> option) {
        return option.reader().apply(result);
    }

    private static Duration duration(String seconds) {
        if (!seconds.matches("\\d{1,9}(\\.\\d{1,9})?")) {
            throw Failure.usage("--wait cannot be " + Wording.quoted(seconds) + ".", "Give a number of seconds.");
        }
        return Duration.ofMillis((long) (Double.parseDouble(seconds) * 1000));
    }
}
