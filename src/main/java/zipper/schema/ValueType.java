package zipper.schema;

import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import zipper.history.Grain;

/** A type that {@code types} or a source gives a column. Precision and scale are a decimal's. */
public record ValueType(Kind kind, int precision, int scale) implements Serializable {
    private static final int MOST_DIGITS = 38;

    public enum Kind {
        BIGINT,
        DECIMAL,
        DOUBLE,
        DATE,
        TIMESTAMP,
        BOOLEAN,
        UUID,
        JSON,
        /** Any exact number. Only a source gives it. */
        NUMBER
    }

    public ValueType(Kind kind) {
        this(kind, 0, 0);
    }

    /** For the times of a table with that grain. */
    public static ValueType of(Grain grain) {
        return new ValueType(grain.isDay() ? Kind.DATE : Kind.TIMESTAMP);
    }

    /** Null if the text names none. */
    public static @Nullable ValueType named(String text) {
        String name = text.replace(" ", "").toUpperCase(Locale.ROOT);
        Matcher decimal = Pattern.compile("DECIMAL\\((\\d\\d?),(\\d\\d?)\\)").matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            return precision > 0 && precision <= MOST_DIGITS && scale <= precision
                    ? new ValueType(Kind.DECIMAL, precision, scale)
                    : null;
        }
        return name.matches("(BIG)?INT|DOUBLE|DATE|TIMESTAMP|BOOLEAN|UUID|JSON|NUMBER")
                ? new ValueType(name.equals("INT") ? Kind.BIGINT : Kind.valueOf(name))
                : null;
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    public boolean isNumber() {
        return kind == Kind.BIGINT || kind == Kind.DECIMAL || kind == Kind.DOUBLE || kind == Kind.NUMBER;
    }

    /** As Hive names it. */
    public String sql() {
        return kind == Kind.UUID || kind == Kind.JSON || kind == Kind.NUMBER
                ? "STRING"
                : label().toUpperCase(Locale.ROOT);
    }

    public String label() {
        return kind == Kind.DECIMAL
                ? "decimal(" + precision + "," + scale + ")"
                : kind.name().toLowerCase(Locale.ROOT);
    }
}
