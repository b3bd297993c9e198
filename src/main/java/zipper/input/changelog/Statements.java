package zipper.input.changelog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Finds, in the DDL that a log passes on, the statements that take rows away or bring some without listing them. */
final class Statements {
    private static final String PART = "(?:`(?:[^`]++|``)++`|\"[^\"]++\"|[\\w$]++)";
    private static final String NAME = PART + "(?:\\s*\\.\\s*" + PART + ")?";
    private static final String IF_EXISTS = "(?:IF\\s+EXISTS\\b\\s*)?";

    private static final Pattern PARTS = Pattern.compile(PART, Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern NAMES = Pattern.compile(NAME, Pattern.UNICODE_CHARACTER_CLASS);

    /** MySQL runs a comment that starts with an exclamation mark, so only its marks go. */
    private static final Pattern TEXTS_AND_COMMENTS =
            Pattern.compile("(?s)(`[^`]*+`)|'(?:[^'\\\\]++|\\\\.)*+'|/\\*!\\d*+|/\\*.*?\\*/|\\*/|(?:--\\s|#)[^\\n]*+");

    private static final Pattern DROPS_DATABASE =
            statement("(?<what>DROP\\s+(?:DATABASE|SCHEMA))\\b\\s*" + IF_EXISTS + "(?<names>" + PART + ")");

    private static final List<Pattern> OF_TABLES = List.of(
            statement("(?<what>TRUNCATE)\\b\\s*(?:TABLE\\b\\s*)?(?<names>" + NAME + ")"),
            statement("(?<what>DROP\\s+TABLE)S?\\b\\s*" + IF_EXISTS + "(?<names>" + NAME + "(?:\\s*,\\s*" + NAME
                    + ")*+)"),
            statement("(?<what>CREATE\\s+OR\\s+REPLACE\\s+TABLE)\\b\\s*(?<names>" + NAME + ")"),
            statement("ALTER\\s+(?:\\w+\\s+){0,2}?TABLE\\b\\s*" + IF_EXISTS + "(?<names>" + NAME
                    + ").*?\\b(?<what>(?:DROP|TRUNCATE|EXCHANGE)\\s+PARTITION|(?:DISCARD|IMPORT)\\s+TABLESPACE)\\b"),
            statement(
                    "ALTER\\b.*?\\b(?<what>EXCHANGE\\s+PARTITION)\\b.*?\\bWITH\\s+TABLE\\b\\s*(?<names>" + NAME + ")"));

    private Statements() {}

    private static Pattern statement(String start) {
        return Pattern.compile("(?isU)\\s*" + start);
    }

    /** {@code database} is the one in which the statements ran. */
    static List<Change> unlisted(String sql, String database) {
        List<Change> changes = new ArrayList<>();
        for (String statement :
                TEXTS_AND_COMMENTS.matcher(sql).replaceAll(" $1").split(";", -1)) {
            Matcher drop = DROPS_DATABASE.matcher(statement);
            if (drop.lookingAt()) {
                changes.add(new Change.Unlisted(
                        new TableName(parts(drop.group("names")).get(0), "", ""), what(drop)));
            }
            OF_TABLES.stream()
                    .map(pattern -> pattern.matcher(statement))
                    .filter(Matcher::lookingAt)
                    .forEach(found -> NAMES.matcher(found.group("names"))
                            .results()
                            .forEach(name -> {
                                List<String> parts = parts(name.group());
                                TableName table = new TableName(
                                        parts.size() > 1 ? parts.get(0) : database, "", parts.get(parts.size() - 1));
                                changes.add(new Change.Unlisted(table, what(found)));
                            }));
        }
        return changes;
    }

    private static String what(Matcher found) {
        return StringUtils.normalizeSpace(found.group("what")).toUpperCase(Locale.ROOT);
    }

    private static List<String> parts(String name) {
        return PARTS.matcher(name)
                .results()
                .map(part -> part.group().replaceAll("^[`\"]|[`\"]$", "").replace("``", "`"))
                .toList();
    }
}
