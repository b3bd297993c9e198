package zipper.cli.options;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.settings.Setting;

/**
 * A flag or the words after a command, and how to read it. They are built in code because annotations are slow to
 * read at start.
 */
public record Option<T>(Supplier<ArgSpec> spec, Function<ParseResult, T> reader) {
    public static Option<Boolean> toggle(String help, String... names) {
        return new Option<>(
                () -> OptionSpec.builder(names)
                        .type(boolean.class)
                        .negatable(true)
                        .defaultValue("false")
                        .description(help)
                        .build(),
                result -> Boolean.TRUE.equals(result.matchedOptionValue(names[0], false)));
    }

    public static Option<Optional<String>> text(String label, String help, String... names) {
        // Completion offers the names of files for this type.
        Class<?> type = label.equals("FILE") ? File.class : String.class;
        return new Option<>(
                () -> OptionSpec.builder(names)
                        .type(type)
                        .paramLabel(label)
                        .description(help)
                        .build(),
                result -> Optional.ofNullable(result.matchedOption(names[0]))
                        .map(flag -> String.valueOf(flag.<Object>getValue())));
    }

    public static Option<List<String>> words(String label, String arity, String help) {
        return new Option<>(
                () -> PositionalParamSpec.builder()
                        .type(String[].class)
                        .paramLabel(label)
                        .arity(arity)
                        .hideParamSyntax(true)
                        .description(help)
                        .build(),
                result -> List.of(result.matchedPositionalValue(0, new String[0])));
    }

    /** The greatest long if it is absent. */
    public static Option<Long> count(String label, String help, String name) {
        return text(label, help, name).map(text -> {
            if (!text.orElse("0").matches("\\d{1,18}")) {
                throw Failure.usage(
                        name + " cannot be " + Wording.quoted(text.orElse("")) + ".",
                        "Give a whole number, such as 1.");
            }
            return text.map(Long::valueOf).orElse(Long.MAX_VALUE);
        });
    }

    public static Option<When> date(String name, String help) {
        return text("DATE", help, name).map(text -> new When(name, text.orElse(null)));
    }

    public static Option<When> requiredDate(String name, String help) {
        Option<When> date = date(name, help);
        return new Option<>(
                () -> ((OptionSpec) date.spec.get()).toBuilder().required(true).build(), date.reader);
    }

    /** What a setting's flag was given, if it is there. */
    public static Option<Optional<List<String>>> of(Setting setting) {
        String name = "--" + setting.label();
        return new Option<>(
                () -> setting.shape == Setting.Shape.SWITCH
                        ? toggle(setting.help, name).spec.get()
                        : OptionSpec.builder(name)
                                .type(setting.isList() ? String[].class : String.class)
                                .splitRegex(setting.separator())
                                .paramLabel(
                                        setting.isList()
                                                ? "LIST"
                                                : setting.shape == Setting.Shape.PATH ? "PATH" : "TEXT")
                                .hideParamSyntax(true)
                                .description(setting.help)
                                .build(),
                result -> Optional.ofNullable(result.matchedOption(name))
                        .map(flag -> setting.isList()
                                ? List.of(flag.<String[]>getValue())
                                : List.of(String.valueOf(flag.<Object>getValue()))));
    }

    <R> Option<R> map(Function<T, R> next) {
        return new Option<>(spec, reader.andThen(next));
    }
}
