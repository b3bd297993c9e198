package zipper.diagnostics;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the passwords in JDBC URLs, and keeps them out of what zipper prints and writes. */
public final class Passwords {
    /** As a parameter after {@code ?}, as one among semicolons or brackets, or before the host. */
    private static final String IN_URL =
            "(?is)[?&][\\w.]*(?:password|pwd)\\w*=([^&]+)|(?:password|pwd)\\w*=(\\{[^}]*}|[^;)]+)"
                    + "|://[^/:@?;\\[]*:(?!(?:\\d+|\\{env:\\w+})[/?;,])(.+)@|:(?:thin|oci):[^/@]+/(.+)@";

    /** Hosts and a database's name, and then the sentence goes on. An {@code @} after that belongs to no login. */
    private static final String WITHOUT_LOGIN =
            "(?<=//)(?:(?:[\\w.-]++|\\[[\\p{XDigit}:]++])(?::\\d++)?,?)++/[\\w.$%-]*+(?::\\d++)?:?\\s";

    private Passwords() {}

    /** A message without any. It may lose more, since nothing marks the end of a URL. */
    public static String hidden(String text) {
        // A file has no login, and 'etl'@'host' is how MySQL names an account.
        return !text.contains("jdbc:") && !text.contains("://") && !text.contains("--input-p")
                ? text
                : withoutParameter(text)
                        .replaceFirst(
                                "(?s)(jdbc:(?!sqlite:|duckdb:)\\w+:(?://)?+|(?:sql|db|postgres)://)(?!" + WITHOUT_LOGIN
                                        + ").*@(?!')",
                                "$1***@");
    }

    /** A URL without any, and without the user before its host. */
    public static String hiddenInUrl(String url) {
        return withoutParameter(url).replaceFirst("(?s)(jdbc:\\w+:(?://)?).*@", "$1***@");
    }

    private static String withoutParameter(String text) {
        return text.replaceFirst("(?is)((?:password|pwd)\\w*=).+", "$1***");
    }

    /** The URL with each one replaced. */
    public static String replaced(String url, UnaryOperator<String> replacement) {
        return Pattern.compile(IN_URL).matcher(url).replaceAll(found -> {
            int group = IntStream.rangeClosed(1, found.groupCount())
                    .filter(i -> found.group(i) != null)
                    .findFirst()
                    .orElseThrow();
            return Matcher.quoteReplacement(url.substring(found.start(), found.start(group))
                    + replacement.apply(found.group(group))
                    + url.substring(found.end(group), found.end()));
        });
    }
}
