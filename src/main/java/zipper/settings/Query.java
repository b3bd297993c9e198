package zipper.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.schema.Names;
import zipper.time.DatePattern;

/** The one {@code SELECT} that {@code input-query} or {@code --source-query} holds. */
public record Query(SqlText sql) implements Serializable {
    private static final String DATE = "\uE000";

    /** Null if none is set. */
    static @Nullable Query from(RawSettings given, TableSettings table) {
        if (given.optional(Setting.INPUT_QUERY) == null) {
            return null;
        }
        Query query = new Query(SqlText.from(given, Setting.INPUT_QUERY, table));
        String code = query.sql.quotesAndComments().matcher(query.select(0)).replaceAll(" ");
        int depth = 0;
        for (int i = 0; i < code.length() && depth >= 0; i++) {
            depth += code.charAt(i) == '(' ? 1 : code.charAt(i) == ')' ? -1 : 0;
        }
        if (depth != 0
                || code.contains(";")
                || code.matches("(?is).*(?<!\\.)\\binto\\b.*")
                || !code.matches("(?is)[\\s(]*(select|with|from|values)\\b.*")) {
            throw given.invalid(
                    Setting.INPUT_QUERY,
                    "Write one SELECT that only reads. It must have no second statement and no INTO, and it must close every bracket.");
        }
        return query;
    }

    /** That of an import, which has variables as {@code input-query} does, but no date. */
    public static Query ofSource(String sql, Map<String, String> variables, TableSettings table) {
        RawSettings given = new RawSettings(variables, Setting.Need.NIGHTLY_INPUT);
        given.put(Setting.INPUT_QUERY, List.of(sql), "--source-query", Path.of(""), false);
        Query query = from(given, table);
        if (query == null || query.pattern().hasDate()) {
            throw Failure.usage(
                    "--source-query is empty, or has {date} in it, and an import has no date.",
                    "Write it as in \"SELECT * REPLACE (md5(email) AS email) FROM input\".");
        }
        return query;
    }

    /** Whether a query plainly passes these columns on as they are. It may pick rows. */
    public static boolean leavesAlone(String sql, List<String> columns) {
        Matcher plain = Pattern.compile(
                        "(?isU)\\s*(?:select\\s+([\\w\\s,\"*]+?)\\s+)?from\\s+input(\\s+(where|qualify|order)\\b(?!.*\\bunion\\b).*|[\\s;]*)")
                .matcher(sql);
        String selected = !plain.matches() ? "" : Objects.toString(plain.group(1), "*");
        return selected.equals("*")
                || columns.stream()
                        .allMatch(new Names(List.of(selected.replace("\"", "").split(",", -1)))::has);
    }

    /** Whether it may compute a column of one of these names, and not only pass it on. */
    public boolean mayCompute(List<String> columns) {
        String names = columns.stream().map(Pattern::quote).collect(Collectors.joining("|", "\"?(", ")\"?"));
        return Pattern.compile("(?iU)(\\bas\\s+|(\\bend|\\))\\s+)" + names + "(?!\\w)|(?<!\\w)" + names + "\\s*:(?!:)")
                .matcher(pattern().text())
                .find();
    }

    /** Whether the column's name stands in it as a word. */
    public boolean names(String column) {
        return hasWord(pattern().text(), column);
    }

    /** The same, from its first condition on. */
    public boolean filtersBy(String column) {
        String[] halves = pattern().text().split("(?i)\\b(where|join|having|qualify)\\b", 2);
        return halves.length > 1 && hasWord(halves[1], column);
    }

    private static boolean hasWord(String text, String word) {
        return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(word) + "(?!\\w)")
                .matcher(text)
                .find();
    }

    /** Whether it may pass on columns that it does not name. */
    public boolean maySelectAll() {
        return pattern().text().matches("(?is).*(\\*|\\bcolumns\\s*\\().*|\\s*from\\b.*");
    }

    /** Tells it from another, and shows no secret. */
    public String digest() {
        return DigestUtils.sha256Hex(pattern().text()).substring(0, 16);
    }

    public DatePattern pattern() {
        return sql.pattern();
    }

    /** With the load's time filled in, and no semicolon at its end. A date that stands alone gets quotes, or it would be a subtraction. */
    public String select(long time) {
        List<String> dates = new ArrayList<>();
        String marked = DatePattern.PLACEHOLDER.matcher(pattern().text()).replaceAll(found -> {
            dates.add(new DatePattern(found.group(), "")
                    .fill(time)
                    .replace("'", "''")
                    .replace("\\", sql.hasBackslashEscapes() ? "\\\\" : "\\"));
            return DATE;
        });
        String code = sql.quotesAndComments()
                .matcher(marked)
                .replaceAll(found -> " ".repeat(found.group().length()));
        StringBuilder dated = new StringBuilder();
        Iterator<String> next = dates.iterator();
        for (int i = 0, end = code.stripTrailing().endsWith(";") ? code.lastIndexOf(';') : code.length();
                i < end;
                i++) {
            if (!marked.startsWith(DATE, i) || !next.hasNext()) {
                dated.append(marked.charAt(i));
            } else {
                boolean alone =
                        code.startsWith(DATE, i) && !(i > 0 && Character.isUnicodeIdentifierPart(code.charAt(i - 1)));
                dated.append(alone ? "'" + next.next() + "'" : next.next());
            }
        }
        return sql.withTexts(dated.toString());
    }
}
