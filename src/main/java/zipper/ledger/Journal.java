package zipper.ledger;

import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A line for each command that changed the table, also those since taken back.
 *
 * @param sealed how many files of older lines there are
 */
public record Journal(List<Line> recent, long sealed) {
    public static final Journal EMPTY = new Journal(List.of(), 0);

    /**
     * One change. A text that does not apply is empty.
     *
     * @param time seconds since 1970 in UTC
     * @param rejects the file that it set bad rows aside in
     * @param subject for undo and redo, the action that they took back or brought back
     */
    public record Line(
            long time,
            String user,
            String action,
            String date,
            String input,
            String rejects,
            long millis,
            String subject) {
        public static Line of(String action, String date, String input) {
            return new Line(0, "", action, date, input, "", 0, "");
        }

        public Line withRejects(String file) {
            return new Line(time, user, action, date, input, file, millis, subject);
        }

        /** For a command that ends now. */
        public Line signed(long took) {
            return new Line(
                    Instant.now().getEpochSecond(),
                    System.getProperty("user.name"),
                    action,
                    date,
                    input,
                    rejects,
                    took,
                    subject);
        }
    }

    public Journal with(Line line) {
        return new Journal(Stream.concat(recent.stream(), Stream.of(line)).toList(), sealed);
    }

    /** The line for an undo or a redo of the last change. A ledger of format 1 knows none. */
    public Line swapping(String action) {
        Line last = recent.isEmpty() ? Line.of("", "", "") : recent.get(recent.size() - 1);
        return new Line(
                0, "", action, last.date, "", "", 0, last.action.matches("undo|redo") ? last.subject : last.action);
    }

    /** Oldest first. */
    public List<String> files() {
        return LongStream.rangeClosed(1, sealed).mapToObj(Journal::file).toList();
    }

    static String file(long number) {
        return LedgerFile.CHANGES.name(number + ".json");
    }
}
