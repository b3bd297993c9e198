package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import zipper.cli.commands.Command;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.diagnostics.Guard;
import zipper.settings.Setting;

/** The texts of {@code --help}. */
final class Help {
    private static final int WIDTH = 80;

    private Help() {}

    static String version() throws IOException {
        try (InputStream in = requireNonNull(Help.class.getResourceAsStream("/zipper/version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        }
    }

    static String overview() {
        StringBuilder text = new StringBuilder("""
                Usage: zipper COMMAND [FLAGS]
                Keeps a zipper table: the day-by-day history of each key (SCD Type 2).

                Start with:
                  --date    The day to load.
                  --table   The table's file.
                  --key     The columns that identify a row.
                  --input   Where each day's rows are: a file, a folder or a database.
                  --mode    increment, or snapshot if each input has every key.
                """);
        for (Command.Kind kind : Command.Kind.values()) {
            text.append(
                    switch (kind) {
                        case WRITES -> "\nChange the table:\n";
                        case READS -> "Read the table:\n";
                        case OTHER -> "Other:\n";
                    });
            Map<String, String> commands = new LinkedHashMap<>();
            Grammar.COMMANDS.stream()
                    .filter(command -> command.kind == kind)
                    .forEach(command -> commands.put(command.name, command.description.replaceFirst("\\. .*", ".")));
            text.append(columns(commands, 10));
        }
        return text
                + "\nExample:\n  zipper init --table orders.csv --key orderid --input 'in/{date}.csv'\n  zipper merge --date 2015-08-21\n\n"
                + ExitCodes.HELP;
    }

    static String of(Command command) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false);
        StringBuilder synopsis = new StringBuilder("zipper " + command.name);
        for (Option<?> option : command.options) {
            ArgSpec argument = option.spec().get();
            String words = argument instanceof OptionSpec flag
                    ? flag.longestName() + (flag.arity().max() == 0 ? "" : " " + flag.paramLabel())
                    : argument.paramLabel();
            boolean fits = ("Usage: " + synopsis + " [" + words + "] [FLAGS]").length() <= WIDTH;
            synopsis.append(argument.required() ? " " + words : fits ? " [" + words + "]" : "");
        }
        Map<Boolean, List<Option<?>>> own = command.options.stream()
                .collect(Collectors.partitioningBy(option -> option.spec().get().required()));
        group(
                spec,
                "Start with:",
                Stream.concat(
                                requireNonNull(own.get(true)).stream(),
                                command.mainSettings().stream().<Option<?>>map(Option::of))
                        .toList());
        group(spec, "Flags:", requireNonNull(own.get(false)));
        group(spec, command.kind == Command.Kind.WRITES ? "Writing:" : "Output:", command.kind.options());
        group(spec, "General:", List.of(Flags.CONFIG, Flags.VERBOSE));
        spec.parser().separator(" ");
        spec.usageMessage()
                .width(WIDTH)
                .sortOptions(false)
                .customSynopsis(synopsis + " [FLAGS]")
                .description(command.description + "%n")
                .footer(
                        "Every setting is a flag too; see `zipper help settings`.",
                        "",
                        "Example:",
                        "  " + command.example);
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private static void group(CommandSpec spec, String heading, List<Option<?>> arguments) {
        ArgGroupSpec.Builder group =
                ArgGroupSpec.builder().heading(heading + "%n").validate(false);
        arguments.forEach(option -> group.addArg(option.spec().get()));
        if (!arguments.isEmpty()) {
            spec.addArgGroup(group.build());
        }
    }

    static String settings() {
        StringBuilder text = new StringBuilder(
                "Settings go in zipper.toml. Each is also a flag, and a flag overrides the file.\nIn a flag, separate the items of a list with commas.\n");
        for (Setting.Group group : Setting.Group.values()) {
            Map<String, String> lines = new LinkedHashMap<>();
            for (Setting setting : Setting.values()) {
                if (setting.group == group) {
                    lines.put(
                            "--" + setting.label(),
                            setting.help + (setting.fallback.isEmpty() ? "" : " Default: " + setting.fallback));
                }
            }
            text.append('\n').append(group).append('\n').append(columns(lines, 19));
        }
        return text.toString();
    }

    static String guards() {
        Map<String, String> lines = new LinkedHashMap<>();
        Stream.of(Guard.values()).forEach(guard -> lines.put(guard.label(), guard.help()));
        return """
        A guard refuses a run that is more likely a mistake, and the table stays as it
        was. --force passes every guard for one run. The setting allow passes the guards
        that it names on every run, as in allow = ["future"].

        """ + columns(lines, 19);
    }

    private static String columns(Map<String, String> rows, int firstWidth) {
        CommandLine.Help.ColorScheme plain = CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF);
        CommandLine.Help.TextTable table = CommandLine.Help.TextTable.forColumns(
                plain,
                new CommandLine.Help.Column(firstWidth + 2, 2, CommandLine.Help.Column.Overflow.SPAN),
                new CommandLine.Help.Column(WIDTH - firstWidth - 2, 2, CommandLine.Help.Column.Overflow.WRAP));
        table.indentWrappedLines = 0;
        rows.forEach(table::addRowValues);
        return table.toString();
    }
}
