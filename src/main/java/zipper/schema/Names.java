package zipper.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Wording;

/** Column names, found whatever their case and outer spaces. */
public final class Names {
    public static final int ABSENT = -1;

    private final List<String> names;
    private final Map<String, Integer> positions = new HashMap<>();
    private @Nullable String repeated;

    public Names(List<String> names) {
        this.names = names;
        for (int i = 0; i < names.size(); i++) {
            if (positions.putIfAbsent(folded(names.get(i)), i) != null && repeated == null) {
                repeated = names.get(i);
            }
        }
    }

    private static String folded(String name) {
        return trimmed(name).toLowerCase(Locale.ROOT);
    }

    /** Strips white space, also the no-break kinds that {@link String#strip} leaves. */
    public static String trimmed(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isSpace(text.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    static boolean isSpace(char c) {
        return (c <= ' ' || c > '~') && (Character.isWhitespace(c) || Character.isSpaceChar(c));
    }

    public int positionOf(@Nullable String name) {
        return name == null ? ABSENT : positions.getOrDefault(folded(name), ABSENT);
    }

    public boolean has(@Nullable String name) {
        return positionOf(name) != ABSENT;
    }

    public String suggest(String name) {
        return Wording.didYouMean(name, names) + " The columns are " + Wording.list(names) + ".";
    }

    /** A name that stands twice, if any does. */
    public @Nullable String repeated() {
        return repeated;
    }
}
