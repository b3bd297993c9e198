package zipper.settings;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import org.tomlj.TomlValue;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Passwords;
import zipper.diagnostics.Wording;

/** Reads and writes {@code zipper.toml}. */
public final class SettingsFile {
    public static final String NAME = "zipper.toml";

    private SettingsFile() {}

    /** Adds what the file sets, if it exists, and then what the files that it extends do. */
    public static void read(Path file, RawSettings into) throws IOException {
        List<Path> trail = new ArrayList<>();
        if (Files.isRegularFile(file)) {
            read(file, List.of(into), false);
            trail.add(file.toRealPath());
        }
        for (RawSettings heir = into; heir.optional(Setting.EXTENDS) != null; ) {
            Path parent = heir.folder(Setting.EXTENDS).resolve(heir.text(Setting.EXTENDS));
            if (!Files.isRegularFile(parent) || trail.contains(parent.toRealPath())) {
                throw heir.invalid(
                        Setting.EXTENDS,
                        Files.isRegularFile(parent)
                                ? "The files extend each other in a loop."
                                : "There is no file " + parent + ".");
            }
            trail.add(parent.toRealPath());
            heir = into.blank();
            read(parent, List.of(heir, into), true);
        }
    }

    private static void read(Path file, List<RawSettings> into, boolean inherited) throws IOException {
        String text = text(file);
        TomlParseResult toml = Toml.parse(text);
        if (toml.hasErrors()) {
            TomlParseError error = toml.errors().get(0);
            // The parser quotes what it did not expect.
            boolean secret = text.lines()
                    .skip(error.position().line() - 1L)
                    .limit(1)
                    .anyMatch(line -> line.matches("(?i).*(pass|pwd|jdbc:).*"));
            throw Failure.usage(
                            "this is not TOML" + (secret ? "" : ": " + error.getMessage()) + ".",
                            String.valueOf(error.getMessage()).contains("previously defined")
                                    ? "Keep one line for that setting."
                                    : "Write each setting as name = \"value\". Put a value with backslashes in single quotes.")
                    .at(file + ":" + error.position().line());
        }
        for (String key : toml.keySet()) {
            String origin = file + ":"
                    + requireNonNull(toml.inputPositionOf(List.of(key))).line();
            try {
                TomlValue value = requireNonNull(toml.entry(List.of(key))).value();
                Setting setting = named(key, value.get());
                List<String> texts = texts(setting, value, text);
                into.forEach(settings -> settings.put(setting, texts, origin, file.resolveSibling(""), inherited));
            } catch (Failure failure) {
                throw failure.at(origin);
            }
        }
    }

    private static String text(Path file) throws IOException {
        try {
            String text = Files.readString(file);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException notUtf8) {
            throw Failure.usage(file + " is not UTF-8.", "Save it as UTF-8.");
        }
    }

    private static Setting named(String key, Object value) {
        if (value instanceof TomlTable) {
            throw Failure.usage("[" + key + "] starts a section, but settings are flat.", "Remove that line.");
        }
        for (Setting setting : Setting.values()) {
            if (setting.label().equals(key)) {
                return setting;
            }
        }
        List<String> known = Stream.of(Setting.values()).map(Setting::label).toList();
        throw Failure.usage(
                "there is no setting " + Wording.quoted(key) + ".",
                Wording.didYouMean(key, known) + " See `zipper help settings`.");
    }

    private static List<String> texts(Setting setting, TomlValue value, String source) {
        if (!(value.get() instanceof TomlArray array)) {
            String text = asWritten(setting, value, source);
            return setting.shape == Setting.Shape.LIST ? List.of(text.split(setting.separator(), -1)) : List.of(text);
        }
        if (!setting.isList()) {
            throw Failure.usage(setting.label() + " takes one value, not a list.", "Remove the brackets.");
        }
        return IntStream.range(0, array.size())
                .mapToObj(i -> asWritten(setting, array.entry(i).value(), source))
                .toList();
    }

    /** The parser would respell what has no quotes, such as 1.10 as 1.1. That does no harm only to a count. */
    private static String asWritten(Setting setting, TomlValue value, String source) {
        if (value.isArray() || value.isTable()) {
            throw Failure.usage(
                    setting.label() + " has brackets or braces inside its list.",
                    "Write it as one flat list, with each value in quotes.");
        }
        boolean isCount = setting.shape == Setting.Shape.NUMBER || setting == Setting.MAX_REJECTS;
        if (value.get() instanceof String || (isCount && value.get() instanceof Long)) {
            return value.get().toString();
        }
        TomlPosition start = requireNonNull(value.position());
        String line = source.split("\n", -1)[start.line() - 1];
        return line.substring(line.offsetByCodePoints(0, start.column() - 1))
                .split("[,\\]#]", 2)[0]
                .strip();
    }

    /** Writes a file that sets what was given, each with its line of help. */
    public static void write(RawSettings given, Path file) throws IOException {
        Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
        // Renamed into place, since init never replaces a file, not even half of one.
        Path whole = Files.writeString(file.resolveSibling("." + file.getFileName() + ".new"), compose(given, file));
        Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static String compose(RawSettings given, Path file) {
        StringBuilder toml = new StringBuilder("# Settings for zipper. Paths are relative to this file.\n");
        toml.append("# `zipper help settings` lists the others. Each is also a flag, which wins over this file.\n");
        for (Setting setting : Setting.values()) {
            List<String> written = given.written(setting);
            if (written != null) {
                toml.append("\n# " + setting.help + "\n" + setting.label() + " = "
                        + value(given, setting, written, file) + "\n");
            }
        }
        return toml.toString();
    }

    private static String value(RawSettings given, Setting setting, List<String> written, Path file) {
        if (setting.isList()) {
            return written.stream()
                    .map(item -> setting.shape == Setting.Shape.LIST ? item.strip() : item)
                    .filter(item -> !item.isEmpty() || setting.shape != Setting.Shape.LIST)
                    .map(SettingsFile::quoted)
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        String text = written.get(0);
        String variable = setting.group == Setting.Group.DATABASE ? "ZIPPER_TABLE_PASSWORD" : "ZIPPER_PASSWORD";
        if (setting.isPassword()) {
            return quoted(withoutPassword(text, variable));
        }
        if (Database.isUrl(text)) {
            String url =
                    text.startsWith("jdbc:duckdb:{env:") ? text : Database.located(text, towards(file, given, setting));
            return quoted(Passwords.replaced(url, password -> withoutPassword(password, variable)));
        }
        return switch (setting.shape) {
            case SWITCH -> text.matches("true|false") ? text : quoted(text);
            case NUMBER -> text.matches("\\d+") ? Long.valueOf(text).toString() : quoted(text);
            case PATH -> quoted(relativeTo(file, given, setting, text));
            default -> quoted(text);
        };
    }

    private static String withoutPassword(String password, String variable) {
        if (password.matches("|\\{env:[^{}]*}")) {
            return password;
        }
        Log.warn("the password is not written. Put it in the variable " + variable
                + ", which the settings name in its place.");
        return "{env:" + variable + "}";
    }

    /** A flag's path starts from the working folder; in the file it must start from the file's. */
    private static String relativeTo(Path file, RawSettings given, Setting setting, String path) {
        if (path.isEmpty()
                || path.startsWith("{env:")
                || path.equals("-")
                || Path.of(path).isAbsolute()
                || !(setting == Setting.TABLE
                        ? EngineTraits.of(given).keepsFiles
                        : EngineTraits.of(given).readsInputs)) {
            return path;
        }
        return towards(file, given, setting).resolve(path).toString();
    }

    /** The way from the file's folder to the one that the setting's paths start from. */
    private static Path towards(Path file, RawSettings given, Setting setting) {
        return file.toAbsolutePath()
                .normalize()
                .resolveSibling("")
                .relativize(given.folder(setting).toAbsolutePath().normalize());
    }

    /** A JSON string is a TOML string, but for DEL. TOML's own library would escape every Chinese character. */
    private static String quoted(String text) {
        return new JsonPrimitive(text).toString().replace("\177", "\\u007f");
    }
}
