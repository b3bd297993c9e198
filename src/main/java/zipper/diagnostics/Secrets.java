package zipper.diagnostics;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of the variables that this run puts into SQL as text. An engine may quote the SQL, so messages are cleared of them. */
public final class Secrets {
    /** A shorter one hides nothing, and would stand in many a message by chance. */
    private static final int SHORTEST = 4;

    private static final Map<String, String> STAND_INS = new ConcurrentSkipListMap<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private Secrets() {}

    public static void keep(String value, String standIn) {
        if (value.length() >= SHORTEST) {
            STAND_INS.put(value, standIn);
        }
    }

    public static void forgetAll() {
        STAND_INS.clear();
    }

    public static String hidden(String text) {
        String hidden = text;
        for (Map.Entry<String, String> secret : STAND_INS.entrySet()) {
            // In any case, since a query may change that before it fails.
            hidden = Pattern.compile(secret.getKey(), Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                    .matcher(hidden)
                    .replaceAll(Matcher.quoteReplacement(secret.getValue()));
        }
        return hidden;
    }
}
