package zipper.output;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.history.Ticks;
import zipper.schema.Names;
import zipper.schema.Numbers;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;
import zipper.settings.TableSettings;
import zipper.time.TimeFormat;

/** One column of a Parquet answer: the type that it is written with, and its values in the spelling of that type. */
final class ParquetColumn {
    private static final int LONGEST_TIMESTAMP = "2015-08-21 14:00:05.123456".length();
    private static final int MOST_DIGITS = 38;
    private static final int LONG_DIGITS = 18;

    private final String name;
    private final TableSettings table;
    private final Spelling spelling;
    private final boolean isStartOrEnd;
    private final boolean isKey;

    /** Whether only a source gave it its type. The column is then text if a value does not fit. */
    final boolean mayBeText;

    private @Nullable ValueType type;

    // Of a number whose source did not say how long it is.
    private int wholeDigits;
    private int scale;
    private boolean areDoubles = true;

    /** {@code ofTable} if it is one of the table's columns, of which the settings speak. */
    ParquetColumn(String name, @Nullable ValueType given, boolean ofTable, Settings settings) {
        this.name = name;
        this.table = settings.table();
        this.spelling = settings.spelling();
        this.isStartOrEnd = ofTable && new Names(List.of(table.startColumn(), table.endColumn())).has(name);
        this.isKey = ofTable && new Names(table.key()).has(name);
        ValueType set = isStartOrEnd
                ? ValueType.of(table.grain())
                : ofTable ? settings.input().types().get(Names.trimmed(name)) : null;
        this.type = set != null ? set : given;
        this.mayBeText = set == null && given != null;
    }

    /** As DuckDB is to read it. */
    @Nullable
    String typed(@Nullable String stored) {
        if (type == null || stored == null) {
            return stored;
        }
        if (isStartOrEnd) {
            long time = table.timeOf(stored);
            return time == TimeFormat.INVALID ? null : Ticks.text(time);
        }
        try {
            return spelled(type, stored);
        } catch (Failure unfit) {
            if (!mayBeText) {
                throw Failure.refused(
                        name + " cannot be written as Parquet: " + unfit.problem(),
                        "Pass --types '' to leave the types out, or correct that load.");
            }
            type = null;
            return stored;
        }
    }

    private @Nullable String spelled(ValueType known, String stored) {
        String value = spelling.stored(known, stored);
        if (value != null && known.kind() == ValueType.Kind.TIMESTAMP && value.length() > LONGEST_TIMESTAMP) {
            throw Failure.refused(Wording.quoted(value) + " is finer than a microsecond.", "");
        }
        if (value != null && known.kind() == ValueType.Kind.NUMBER) {
            value = measured(new BigDecimal(value));
        }
        // Keys compare as text, so 007 and 7 must not become one.
        if (isKey && mayBeText && !stored.equals(value)) {
            type = null;
        }
        return value;
    }

    private String measured(BigDecimal number) {
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
        String plain = number.toPlainString();
        areDoubles &= plain.equals(Numbers.shortest(number.doubleValue()));
        return plain;
    }

    /** As DuckDB names it, once every value was seen. Null for text. */
    @Nullable
    String sqlType() {
        if (type == null || type.kind() != ValueType.Kind.NUMBER) {
            return type == null ? null : type.label();
        }
        if (wholeDigits + scale > MOST_DIGITS) {
            return areDoubles ? "double" : null;
        }
        return scale == 0 && wholeDigits <= LONG_DIGITS ? "bigint" : "decimal(" + MOST_DIGITS + "," + scale + ")";
    }
}
