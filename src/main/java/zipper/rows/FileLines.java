package zipper.rows;

import java.util.ArrayList;
import java.util.List;

/** Numbers the lines of several files, in their order, and names such a place again. */
public final class FileLines {
    private static final int LINE_BITS = 40;

    private final List<String> files = new ArrayList<>();

    /** Returns the number to which the file's lines are added. */
    public long add(String file) {
        files.add(file);
        return first(files.size() - 1);
    }

    public static long first(int file) {
        return (long) file << LINE_BITS;
    }

    public static int number(long place) {
        return (int) (place >>> LINE_BITS);
    }

    public String file(long place) {
        return files.get(number(place));
    }

    public static long line(long place) {
        return place & ((1L << LINE_BITS) - 1);
    }

    /** File and line. */
    public String of(long place) {
        return file(place) + ":" + line(place);
    }

    /** The line alone if the file is the same. */
    String seenFrom(long here, long place) {
        return file(here).equals(file(place)) ? "line " + line(place) : of(place);
    }
}
