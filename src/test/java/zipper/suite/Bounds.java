package zipper.suite;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import zipper.Folder;

/** How a table writes the start and the end of a version. */
public record Bounds(boolean bySecond, boolean exclusive, boolean nullEnd) {
    public static final String START = "link_start_date";
    public static final String END = "link_end_date";

    static final Bounds USUAL = new Bounds(false, false, false);

    private String format() {
        return bySecond ? "yyyy-MM-dd HH:mm:ss" : "yyyy-MM-dd";
    }

    ChronoUnit grain() {
        return bySecond ? ChronoUnit.SECONDS : ChronoUnit.DAYS;
    }

    List<String> settings() {
        return List.of(
                "date-format = '" + format() + "'",
                exclusive ? "end-bound = 'exclusive'" : "",
                nullEnd ? "open-end = ''" : "");
    }

    List<Column> columns() {
        Column.Type type = bySecond ? Column.Type.TIMESTAMP : Column.Type.DATE;
        return List.of(new Column(START, type), new Column(END, type));
    }

    String text(LocalDateTime time) {
        return DateTimeFormatter.ofPattern(format()).format(time);
    }

    /** As one word of a command line. */
    String word(LocalDateTime time) {
        return text(time).replace(' ', 'T');
    }

    /** Of a version that is replaced at this time. */
    String end(LocalDateTime replaced) {
        return text(exclusive ? replaced : replaced.minus(1, grain()));
    }

    String openEnd() {
        return nullEnd ? null : Folder.OPEN + (bySecond ? " 23:59:59" : "");
    }
}
