package zipper.settings;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Secrets;
import zipper.time.DatePattern;

/**
 * SQL from a setting, with its variables. One that stands outside quotes is SQL itself, and is filled in at once. One
 * inside quotes is text: it is filled in last, with its quotes escaped, so that it can neither run nor hold a date.
 *
 * @param pattern has the latter still as {@code {env:NAME}}
 */
public record SqlText(DatePattern pattern, Map<String, String> texts, boolean hasBackslashEscapes)
        implements Serializable {
    private static final String VARIABLE = RawSettings.VARIABLE;

    static SqlText from(RawSettings given, Setting setting, TableSettings table) {
        boolean backslashes = !EngineTraits.of(given).readsInputs || Database.isMySql(given.text(Setting.INPUT));
        String written = given.optional(setting) == null ? "" : given.unfilled(setting);
        Map<String, String> texts = new HashMap<>();
        String sql = !written.contains("{env:")
                ? written
                : Pattern.compile(VARIABLE + "|"
                                + quotesAndComments(backslashes).pattern().replace("\\1", "\\2"))
                        .matcher(written)
                        .replaceAll(found -> {
                            if (found.group(1) != null) {
                                return Matcher.quoteReplacement(given.variable(found.group(1)));
                            }
                            Pattern.compile(VARIABLE)
                                    .matcher(found.group())
                                    .results()
                                    .forEach(name -> texts.put(name.group(), given.variable(name.group(1))));
                            return "$0";
                        });
        texts.forEach((variable, value) ->
                Stream.of(value, value.replace("'", "''")).forEach(secret -> Secrets.keep(secret, variable)));
        return new SqlText(given.pattern(setting, sql, table), texts, backslashes);
    }

    private static Pattern quotesAndComments(boolean hasBackslashEscapes) {
        // MySQL runs a comment that starts with an exclamation mark.
        return Pattern.compile("(?s)`[^`]*+`|--[^\n]*+|/\\*(?!M?!).*?\\*/|"
                + (hasBackslashEscapes
                        ? "#[^\n]*+|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""
                        : "\\b[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|(\\$\\w*\\$).*?\\1"));
    }

    public Pattern quotesAndComments() {
        return quotesAndComments(hasBackslashEscapes);
    }

    public boolean isEmpty() {
        return pattern.text().isEmpty();
    }

    /** For a message or the ledger. */
    public String shown(long time) {
        return pattern.fill(time);
    }

    /** To be run. */
    public String fill(long time) {
        return withTexts(pattern.fill(time));
    }

    String withTexts(String sql) {
        return texts.isEmpty()
                ? sql
                : quotesAndComments()
                        .matcher(sql)
                        .replaceAll(quoted -> Matcher.quoteReplacement(Pattern.compile(VARIABLE)
                                .matcher(quoted.group())
                                .replaceAll(variable -> Matcher.quoteReplacement(escaped(
                                        texts.getOrDefault(variable.group(), variable.group()), quoted.group())))));
    }

    /** As it must be written inside this string, name or comment. */
    private String escaped(String value, String around) {
        char opening = around.charAt(0);
        return switch (opening) {
            case '\'', '"' ->
                hasBackslashEscapes
                        ? value.replace("\\", "\\\\").replace("" + opening, "\\" + opening)
                        : value.replace("" + opening, "" + opening + opening);
            case 'e', 'E' -> value.replace("\\", "\\\\").replace("'", "''");
            case '`' -> value.replace("`", "``");
            case '$' -> {
                if (value.contains("$")) {
                    throw Failure.usage(
                            "a variable with a $ in it stands between dollar quotes in the SQL.",
                            "Put it in single quotes.");
                }
                yield value;
            }
            default -> "";
        };
    }

    /** Whether an engine has named a column after an expression with one of the texts in it. */
    public boolean isShownBy(String column) {
        return texts.values().stream()
                .anyMatch(value -> !value.isEmpty()
                        && (column.matches("(?s).*[('].*")
                                ? column.replace("''", "'").contains(value)
                                : !Secrets.hidden(column).equals(column) && column.equals(value)));
    }
}
