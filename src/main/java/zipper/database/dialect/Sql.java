package zipper.database.dialect;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement or a part of one, with the values for its question marks: strings, arrays of them, or bytes. */
public record Sql(String text, List<@Nullable Object> values) {
    public static Sql of(String text, @Nullable Object... values) {
        return new Sql(text, Arrays.asList(values));
    }

    /** With more text around it. */
    public Sql within(String before, String after) {
        return new Sql(before + text + after, values);
    }
}
