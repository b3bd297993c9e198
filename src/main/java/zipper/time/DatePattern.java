package zipper.time;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import zipper.history.Grain;
import zipper.history.Ticks;

/** Text in which {@code {date}} and {@code {date:yyyyMMdd}} stand for a load's time. */
public final class DatePattern implements Serializable {
    private static final long serialVersionUID = 1;
    public static final Pattern PLACEHOLDER = Pattern.compile("\\{date(?::([^}]*))?}");

    private final String text;
    private final String folder;
    private final transient DateTimeFormatter formatter;
    private final Grain grain;

    /** Null unless there is one placeholder, and that is all digits. */
    private final transient @Nullable FixedDigits digits;

    private final String before;
    private final String after;

    /** Throws {@link IllegalArgumentException} if a placeholder's format is none. */
    public DatePattern(String text, String folder) {
        this.text = text;
        this.folder = folder;
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(text);
        int literalFrom = 0;
        List<String> formats = new ArrayList<>();
        while (placeholder.find()) {
            builder.appendLiteral(text.substring(literalFrom, placeholder.start()));
            formats.add(Objects.toString(placeholder.group(1), TimeFormat.ISO));
            builder.appendPattern(formats.get(formats.size() - 1));
            literalFrom = placeholder.end();
        }
        this.formatter = TimeFormat.strict(builder.appendLiteral(text.substring(literalFrom)));
        this.grain = TimeFormat.grainOf(formatter);
        // Tuned: a backfill reads and writes the names of ten years of files.
        this.digits = formats.size() == 1 ? FixedDigits.of(formats.get(0)) : null;
        this.before = PLACEHOLDER.split(text, -1)[0];
        this.after = text.substring(literalFrom);
    }

    public Grain grain() {
        return grain;
    }

    public String text() {
        return text;
    }

    public boolean hasDate() {
        return PLACEHOLDER.matcher(text).find();
    }

    public boolean showsWholeDate() {
        return timeOf(fill(Grain.SAMPLE_TIME)) != TimeFormat.INVALID;
    }

    /** Where a relative path starts. */
    public Path folder() {
        return Path.of(folder);
    }

    /** The same paths, from the root. */
    public DatePattern absolute() {
        return new DatePattern(
                folder().resolve(text).toAbsolutePath().normalize().toString(), "");
    }

    public Path path(long time) {
        return folder().resolve(fill(time));
    }

    public String fill(long time) {
        return digits == null
                ? TimeFormat.format(formatter, grain, time)
                : before + digits.format(Ticks.dateTime(time)) + after;
    }

    /** The time that fills this pattern to give {@code filled}, or {@link TimeFormat#INVALID}. */
    public long timeOf(String filled) {
        if (digits != null) {
            LocalDateTime read =
                    digits.parse(StringUtils.substring(filled, before.length(), filled.length() - after.length()));
            return read != null && filled.startsWith(before) && filled.endsWith(after)
                    ? Ticks.of(read)
                    : TimeFormat.INVALID;
        }
        long time = TimeFormat.parse(formatter, grain, filled);
        return time != TimeFormat.INVALID && fill(time).equals(filled) ? time : TimeFormat.INVALID;
    }

    /** Also throws for a format with a letter that people mistake for another. */
    public static DatePattern checked(String text, String folder) {
        Validate.isTrue(PLACEHOLDER
                .matcher(text)
                .results()
                .noneMatch(found -> TimeFormat.misleads(Objects.toString(found.group(1), ""))));
        return new DatePattern(text, folder);
    }

    private Object readResolve() {
        return new DatePattern(text, folder);
    }
}
