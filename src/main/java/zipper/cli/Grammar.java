package zipper.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import zipper.cli.commands.Command;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.settings.Setting;

/** Parses a command line with picocli. Only the command that is named is built, which keeps the start quick. */
final class Grammar {
    static final List<Command> COMMANDS = Stream.concat(
                    Command.ofTables().stream(), Stream.of(new CompletionCommand(), new HelpCommand()))
            .toList();

    /** {@code command} is null if none is named. */
    record Parsed(@Nullable Command command, Flags flags) {}

    private Grammar() {}

    static Parsed parse(List<String> args) {
        for (int i = 0; i < args.size(); i++) {
            for (Command command : COMMANDS) {
                if (!command.name.equals(args.get(i))) {
                    continue;
                }
                CommandSpec spec = spec(command);
                // Flags may come first, and one's value may be spelled like a command.
                if (i == 0 || !takesValue(args.get(i - 1), spec)) {
                    refuseEmptySwitches(args, spec);
                    List<String> rest = new ArrayList<>(args);
                    rest.remove(i);
                    return new Parsed(command, parse(spec, rest, command));
                }
            }
        }
        return new Parsed(null, parse(root(), args, null));
    }

    /** The flag may be another command's, and this command's name no more than its value. */
    private static boolean takesValue(String flag, CommandSpec likeliest) {
        return flag.startsWith("-")
                && Stream.concat(Stream.of(likeliest), COMMANDS.stream().map(Grammar::spec))
                        .map(spec -> spec.optionsMap().get(flag))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .filter(option -> option.arity().max() > 0)
                        .isPresent();
    }

    /** An unset variable leaves an empty value, which picocli would take for false or for a part of a key. */
    private static void refuseEmptySwitches(List<String> args, CommandSpec spec) {
        for (int i = 0; i < args.size() && !args.get(i).equals("--"); i++) {
            String word = args.get(i);
            boolean attached = word.contains("=");
            String flag = attached ? word.substring(0, word.indexOf('=')) : word;
            OptionSpec option = spec.optionsMap()
                    .getOrDefault(flag, spec.negatedOptionsMap().get(flag));
            // The parser takes white space and the word null for false as well.
            boolean empty = attached
                    ? word.substring(flag.length() + 1).strip().matches("|null|''|\"\"")
                    : (i + 1 < args.size() && args.get(i + 1).isBlank());
            if (empty && option != null && option.typeInfo().isBoolean()) {
                throw Failure.usage(
                        flag + " is a switch, but it was given an empty value, perhaps by an unset variable.",
                        "Write " + flag + " alone, or leave it out."
                                + (attached || spec.positionalParameters().isEmpty()
                                        ? ""
                                        : " If a part of a key is empty, put -- before the key."));
            }
        }
    }

    /** picocli lets the last -c win, and status would pass over a -c beside its own list of files. */
    private static void requireOneSettingsFile(ParseResult result) {
        OptionSpec config = result.matchedOption("-c");
        if (config == null) {
            return;
        }
        boolean takesList = result.commandSpec().name().equals("status");
        List<String> listed = takesList ? List.of(result.matchedPositionalValue(0, new String[0])) : List.of();
        List<String> files = config.stringValues().stream().distinct().toList();
        if (files.size() > 1 || (!listed.isEmpty() && !listed.containsAll(files))) {
            throw Failure.usage(
                    "-c names " + Wording.quoted(files.get(0)) + ", but the command line also names the settings file "
                            + Wording.quoted(files.size() > 1 ? files.get(1) : listed.get(0)) + ".",
                    takesList
                            ? "List them all without -c, as in `zipper status a.toml b.toml`."
                            : "Run the command once for each table. To combine two files, set extends in one of them.");
        }
    }

    static CommandSpec root() {
        CommandSpec spec = CommandSpec.create().name("zipper");
        Stream.of(Flags.CONFIG, Flags.VERBOSE, Flags.HELP, Flags.VERSION)
                .forEach(option -> spec.add(option.spec().get()));
        Stream.of(Setting.values())
                .forEach(setting -> spec.add(Option.of(setting).spec().get()));
        return spec;
    }

    static CommandSpec spec(Command command) {
        CommandSpec spec = root().name(command.name);
        Stream.concat(command.options.stream(), command.kind.options().stream())
                .forEach(option -> spec.add(option.spec().get()));
        return spec;
    }

    private static Flags parse(CommandSpec spec, List<String> args, @Nullable Command command) {
        // Each of these would be looked up by reflection, and no flag has such a type.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*,java.nio.file.Path");
        spec.interpolateVariables(false)
                .parser()
                .expandAtFiles(false)
                .overwrittenOptionsAllowed(true)
                .posixClusteredShortOptionsAllowed(false)
                .splitQuotedStrings(true)
                .collectErrors(true);
        ParseResult result = new CommandLine(spec).parseArgs(args.toArray(new String[0]));
        String help = "See `zipper " + (command == null ? "" : command.name + " ") + "--help`.";
        if (!result.unmatched().isEmpty()) {
            throw unknown(result.unmatched(), spec, command, help);
        }
        if (!result.errors().isEmpty()) {
            throw Failure.usage(result.errors().get(0).getMessage() + ".", help);
        }
        requireOneSettingsFile(result);
        return new Flags(result);
    }

    private static Failure unknown(List<String> unmatched, CommandSpec spec, @Nullable Command command, String help) {
        String word = unmatched.stream()
                .filter(arg -> command != null || !arg.startsWith("-"))
                .findFirst()
                .orElse(unmatched.get(0));
        if (word.startsWith("-")) {
            List<String> flags =
                    spec.options().stream().map(OptionSpec::longestName).toList();
            String flag = word.replaceFirst("=.*", "");
            boolean misplaced = command != null
                    && COMMANDS.stream()
                            .anyMatch(other -> spec(other).optionsMap().containsKey(flag));
            return Failure.usage(
                    (command == null ? "zipper" : command.name) + " has no flag " + Wording.shortened(flag) + ".",
                    (misplaced ? "It belongs to another command." : Wording.didYouMean(flag, flags)) + " " + help);
        }
        return command == null
                ? unknownCommand(word)
                : Failure.usage(
                        command.name + " does not expect " + Wording.quoted(word) + ".", "As in: " + command.example);
    }

    static Failure unknownCommand(String word) {
        List<String> names = COMMANDS.stream().map(command -> command.name).toList();
        return Failure.usage(
                "there is no command " + Wording.quoted(word) + ".",
                Wording.didYouMean(word, names) + " See `zipper --help`.");
    }
}
