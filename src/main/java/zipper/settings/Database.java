package zipper.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Passwords;

/** How to log in to a database. {@code classPath} names other drivers. */
public record Database(String user, String password, String classPath) implements Serializable {
    private static final String DUCKDB_FILE = "(?s)jdbc:duckdb:(?!:|\\w\\w+:)([^;]+)(.*)";

    static final String LOGIN_BEFORE_HOST = "(?is)jdbc:(postgresql|mysql|mariadb)://[^?]*@.*";

    /** Taken for a path, any of these would show its password. */
    private static final String OTHER_URL =
            "(?is)[\\s\"']*(jdbc:|(postgres(ql)?|mysql|mariadb)(\\+\\w+)?://).*|([\\w ]+=.*\\s|.*[?&;]\\s*)?(password|pwd) *=.*";

    /** Null for any other input. */
    static @Nullable Database from(RawSettings given) {
        String input = given.text(Setting.INPUT);
        if (input.matches(isUrl(input) ? LOGIN_BEFORE_HOST : OTHER_URL)) {
            throw Failure.usage(
                    "input is a database's URL, but its driver does not accept it.",
                    "Write it as in jdbc:postgresql://host:5432/shop, and put the login in input-user and input-password.");
        }
        if (!isUrl(input)) {
            return null;
        }
        if (given.optional(Setting.INPUT_QUERY) == null && given.isUsed(Setting.INPUT_QUERY)) {
            throw given.invalid(
                    Setting.INPUT_QUERY, "A database needs it, as in input-query = \"SELECT * FROM customers\".");
        }
        return new Database(
                given.text(Setting.INPUT_USER), given.text(Setting.INPUT_PASSWORD), given.variable("ZIPPER_CLASSPATH"));
    }

    /** Whether it is a database's address in any of the usual forms. */
    public static boolean looksLikeOne(String text) {
        return text.matches(OTHER_URL);
    }

    static boolean isUrl(String input) {
        return input.startsWith("jdbc:");
    }

    /** The URL with the path of a DuckDB file, if that is relative, starting from this folder. */
    public static String located(String url, Path folder) {
        Matcher file = Pattern.compile(DUCKDB_FILE).matcher(url);
        return file.matches() ? "jdbc:duckdb:" + folder.resolve(file.group(1)) + file.group(2) : url;
    }

    /** Null unless it is the URL of a DuckDB file. */
    public static @Nullable Path fileOf(String url) {
        Matcher file = Pattern.compile(DUCKDB_FILE).matcher(url);
        return file.matches() ? Path.of(file.group(1)) : null;
    }

    public static boolean isMySql(String url) {
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
    }

    /** The URL less its login and its parameters. */
    public static String name(String url) {
        return Passwords.hiddenInUrl(url).replaceFirst("(?s)[?;].*", "");
    }

    @Override
    public String toString() {
        return user;
    }
}
