package zipper.history;

import org.apache.commons.lang3.StringUtils;

/** The order of places in a source's log, such as {@code binlog.000009:120}, {@code 0/FFFFF28} or a whole number. */
public final class Positions {
    private Positions() {}

    /** Part by part, where a part is a run of letters and digits. A position that runs out of parts first is less. */
    public static int compare(String a, String b) {
        int i = startOfPart(a, 0);
        int j = startOfPart(b, 0);
        while (i < a.length() && j < b.length()) {
            int endA = endOfPart(a, i);
            int endB = endOfPart(b, j);
            int order = compareParts(
                    StringUtils.stripStart(a.substring(i, endA), "0"),
                    StringUtils.stripStart(b.substring(j, endB), "0"));
            if (order != 0) {
                return order;
            }
            i = startOfPart(a, endA);
            j = startOfPart(b, endB);
        }
        return Boolean.compare(i < a.length(), j < b.length());
    }

    private static int compareParts(String a, String b) {
        return a.length() != b.length() ? Integer.compare(a.length(), b.length()) : a.compareTo(b);
    }

    private static int startOfPart(String text, int from) {
        int at = from;
        while (at < text.length() && !Character.isLetterOrDigit(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static int endOfPart(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isLetterOrDigit(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
