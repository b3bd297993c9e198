package zipper.settings;

import static java.util.Objects.requireNonNullElse;
import static zipper.history.Period.FOREVER;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.time.DatePattern;

/** Settings as the user wrote them, each with its origin, so that an error can point there. */
public final class RawSettings {

    /** {@code origin} is a flag, or a file and line. A relative path starts from {@code folder}. */
    private record Value(List<String> texts, String origin, Path folder, boolean inherited) {}

    static final String VARIABLE = "\\{env:([^{}]*)}";

    private final Map<Setting, Value> values = new EnumMap<>(Setting.class);

    private final Map<String, String> variables;
    private final Setting.Need need;

    /** {@code need} is how much of them the command at hand has a use for. */
    public RawSettings(Map<String, String> variables, Setting.Need need) {
        this.variables = variables;
        this.need = need;
    }

    /** What was given before stays, which is how flags win over the file, and that over the one it extends. */
    public void put(Setting setting, List<String> texts, String origin, Path folder, boolean inherited) {
        values.putIfAbsent(setting, new Value(texts, origin, folder, inherited));
    }

    /** For what a ledger records. */
    public void put(Setting setting, String... texts) {
        put(setting, List.of(texts), "the ledger", Path.of(""), true);
    }

    RawSettings blank() {
        return new RawSettings(variables, need);
    }

    public boolean has(Setting setting) {
        return texts(setting) != null;
    }

    boolean isFlag(Setting setting) {
        Value value = values.get(setting);
        return value != null && value.origin().startsWith("--");
    }

    boolean isUsed(Setting setting) {
        return need.compareTo(setting.need()) >= 0;
    }

    String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** With its variables as they were written; null if it was not given, or only inherited. */
    @Nullable
    List<String> written(Setting setting) {
        Value value = values.get(setting);
        return value == null || value.inherited() ? null : value.texts();
    }

    /** With its variables as they were written, also if it is inherited; empty if it was not given. */
    public String unfilled(Setting setting) {
        Value value = values.get(setting);
        return value == null ? "" : value.texts().get(0);
    }

    /** With its variables filled in; null if it was not given. */
    private @Nullable List<String> texts(Setting setting) {
        Value value = values.get(setting);
        if (value == null || !String.join("", value.texts()).contains("{env:")) {
            return value == null ? null : value.texts();
        }
        Pattern variable = Pattern.compile(VARIABLE);
        for (MatchResult found :
                variable.matcher(String.join(" ", value.texts())).results().toList()) {
            if (!variables.containsKey(found.group(1))) {
                if (isUsed(setting)) {
                    throw Failure.usage(
                                    setting.label() + " needs the variable " + Wording.shortened(found.group(1))
                                            + ", which is not set.",
                                    "Export the variable. A cron job gets few variables unless you set them.")
                            .at(value.origin());
                }
                return standIn(setting, value);
            }
        }
        return value.texts().stream()
                .flatMap(text -> {
                    String filled = variable.matcher(text)
                            .replaceAll(found -> Matcher.quoteReplacement(variable(found.group(1))));
                    return setting.shape == Setting.Shape.LIST && text.matches(VARIABLE)
                            ? Stream.of(filled.split(setting.separator(), -1))
                            : Stream.of(filled);
                })
                .toList();
    }

    /** For a setting that is of no use now, but that others may require. */
    private static @Nullable List<String> standIn(Setting setting, Value value) {
        return setting.shape == Setting.Shape.PATH
                ? List.of(value.texts().get(0).replaceAll(VARIABLE, "\\$$1")
                        + (value.texts().get(0).contains("{date") ? "" : "{date}"))
                : setting == Setting.KEY || setting == Setting.TABLE_COLUMNS ? value.texts() : null;
    }

    String text(Setting setting) {
        List<String> texts = texts(setting);
        return texts == null ? setting.fallback : texts.get(0);
    }

    /** Null if it is unset or empty: an empty flag switches off what the file sets. */
    @Nullable
    String optional(Setting setting) {
        return text(setting).isEmpty() ? null : text(setting);
    }

    List<String> list(Setting setting) {
        List<String> texts = requireNonNullElse(texts(setting), List.of());
        return setting.shape == Setting.Shape.ARGUMENTS
                ? texts
                : texts.stream()
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList();
    }

    Path folder(Setting setting) {
        Value value = values.get(setting);
        return value == null ? Path.of("") : value.folder();
    }

    /** {@link Period#FOREVER} if it is not set. */
    long days(Setting setting, int least) {
        String days = text(setting);
        if (!days.isEmpty() && (!days.matches("\\d{1,18}") || Long.parseLong(days) < least)) {
            throw invalid(setting, "Use a whole number of days, at least " + least + ".");
        }
        return days.isEmpty() ? FOREVER : Long.parseLong(days);
    }

    boolean isOn(Setting setting) {
        return switch (text(setting)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(setting, "Use true or false.");
        };
    }

    <E extends Enum<E>> E choice(Setting setting, List<E> choices) {
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text(setting))) {
                return choice;
            }
        }
        List<String> names = choices.stream()
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        throw invalid(setting, "Use " + String.join(" or ", names) + ".");
    }

    /** The text with {@code tab}, {@code \t}, and codes such as {@code \001} understood as typed. */
    String characters(Setting setting) {
        return text(setting).equalsIgnoreCase("tab") ? "\t" : withCodes(setting);
    }

    String withCodes(Setting setting) {
        return Pattern.compile("\\\\(?:t|([0-7]{3})|x(\\p{XDigit}{2})|u(\\p{XDigit}{4}))")
                .matcher(text(setting))
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(character(code))));
    }

    private static int character(MatchResult code) {
        if (code.group().equals("\\t")) {
            return '\t';
        }
        return code.group(1) != null
                ? Integer.parseInt(code.group(1), 8)
                : Integer.parseInt(code.group().substring(2), 16);
    }

    /** The parser throws for a text that it does not take. */
    <T> T parse(Setting setting, Function<String, T> parser, String remedy) {
        try {
            return parser.apply(text(setting));
        } catch (IllegalArgumentException | DateTimeException unfit) {
            Log.detail(String.valueOf(unfit.getMessage()));
            throw invalid(setting, remedy);
        }
    }

    DatePattern pattern(Setting setting, TableSettings table) {
        return pattern(setting, text(setting), table);
    }

    DatePattern pattern(Setting setting, String text, TableSettings table) {
        DatePattern pattern = parse(
                setting,
                whole -> DatePattern.checked(text, folder(setting).toString()),
                "Write the date as {date}, {date:yyyyMMdd} or {date:yyyyMMddHH}; the case of the letters matters.");
        if (table.grain().isDay() && !pattern.grain().isDay()) {
            throw invalid(
                    setting,
                    "It has a time of day, and date-format has none. Write the date as {date:yyyyMMdd}; the case of the letters matters.");
        }
        return pattern;
    }

    /** Splits {@code left=right}. */
    Map.Entry<String, String> pair(Setting setting, String text, String example) {
        int equals = text.indexOf('=');
        if (equals <= 0) {
            throw invalid(setting, "Write it like " + example + ".");
        }
        return Map.entry(
                text.substring(0, equals).strip(), text.substring(equals + 1).strip());
    }

    Failure invalid(Setting setting, String remedy) {
        Value value = values.get(setting);
        if (value == null) {
            return Failure.usage(setting.label() + " is not set.", remedy);
        }
        String shown = setting.isPassword() ? "set" : Wording.quoted(String.join(",", value.texts()));
        return Failure.usage(setting.label() + " cannot be " + shown + ".", remedy)
                .at(value.origin());
    }
}
