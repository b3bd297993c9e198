package zipper.database.dialect;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import zipper.schema.Schema;
import zipper.schema.ValueType;

/**
 * What a column can hold, as far as zipper must know it to store a value exactly.
 *
 * @param size the most characters of a text, bytes of a binary value, digits of a decimal or bits of a whole number; 0 for any
 * @param scale the digits after the point, of a decimal or of a second
 * @param labels an enum's
 */
public record ColumnType(Kind kind, long size, int scale, Set<Quirk> quirks, List<String> labels, Encoding encoding) {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    public enum Kind {
        TEXT,
        WHOLE,
        DECIMAL,

        /** An exact number of any length. */
        NUMBER,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        INSTANT,
        TIME,
        UUID,
        JSON,
        BINARY,
        ENUM,

        /** One that zipper cannot compare. */
        OTHER
    }

    public enum Quirk {
        UNSIGNED,

        /** Every value has the full size. A text is padded with spaces, which do not read back. */
        FIXED_SIZE,

        /** It holds no NaN and no infinity, and no instant outside the years 1970 to 2038. */
        FINITE,
        NO_NUL
    }

    /** A text's character set, and the most bytes that it may have there; 0 for any. */
    public record Encoding(String name, long bytes) {
        static final Encoding ANY = new Encoding("", 0);
    }

    /** From a type's name in any of the dialects. */
    static ColumnType of(String declared) {
        String type = declared.toLowerCase(Locale.ROOT);
        String name = type.replaceAll("(?s)\\(.*\\)| unsigned| zerofill| without time zone", "")
                .strip();
        List<Integer> sizes = Pattern.compile("(?<=[(,]) ?-?\\d{1,9}")
                .matcher(type)
                .results()
                .map(size -> Integer.valueOf(size.group().strip()))
                .toList();
        int size = sizes.isEmpty() ? 0 : sizes.get(0);
        int fraction = sizes.isEmpty() ? 6 : size;
        ColumnType plain =
                switch (name.replaceFirst("^u(?=.*int)", "")) {
                    case "text", "varchar", "character varying", "citext" -> of(Kind.TEXT, size, 0);
                    case "char", "character", "bpchar" -> of(Kind.TEXT, size, 0).with(Quirk.FIXED_SIZE);
                    case "tinyint" -> of(Kind.WHOLE, 8, 0);
                    case "smallint", "year" -> of(Kind.WHOLE, 16, 0);
                    case "mediumint" -> of(Kind.WHOLE, 24, 0);
                    case "int", "integer" -> of(Kind.WHOLE, 32, 0);
                    case "bigint" -> of(Kind.WHOLE, 64, 0);
                    case "hugeint" -> of(Kind.WHOLE, 128, 0);
                    case "decimal", "numeric" ->
                        size == 0 ? of(Kind.NUMBER, 0, 0) : of(Kind.DECIMAL, size, sizes.size() > 1 ? sizes.get(1) : 0);
                    case "real", "float" -> of(Kind.FLOAT, 0, 0);
                    case "double", "double precision" -> of(Kind.DOUBLE, 0, 0);
                    case "boolean" -> of(Kind.BOOLEAN, 0, 0);
                    case "date" -> of(Kind.DATE, 0, 0);
                    case "timestamp", "datetime" -> of(Kind.TIMESTAMP, 0, fraction);
                    case "timestamp_s" -> of(Kind.TIMESTAMP, 0, 0);
                    case "timestamp_ms" -> of(Kind.TIMESTAMP, 0, 3);
                    case "timestamp_ns" -> of(Kind.TIMESTAMP, 0, 9);
                    case "timestamp with time zone" -> of(Kind.INSTANT, 0, fraction);
                    case "time" -> of(Kind.TIME, 0, fraction);
                    case "uuid" -> of(Kind.UUID, 0, 0);
                    case "json", "jsonb" -> of(Kind.JSON, 0, 0);
                    case "bytea", "blob", "varbinary" -> of(Kind.BINARY, size, 0);
                    case "binary" -> of(Kind.BINARY, size, 0).with(Quirk.FIXED_SIZE);
                    case "enum" -> new ColumnType(Kind.ENUM, 0, 0, Set.of(), labels(declared), Encoding.ANY);
                    default -> of(Kind.OTHER, 0, 0);
                };
        return type.contains(" unsigned") || name.matches("u.*int.*") ? plain.with(Quirk.UNSIGNED) : plain;
    }

    private static ColumnType of(Kind kind, long size, int scale) {
        return new ColumnType(kind, size, scale, Set.of(), List.of(), Encoding.ANY);
    }

    private static List<String> labels(String declared) {
        return LABEL.matcher(declared)
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
    }

    ColumnType with(Quirk quirk) {
        Set<Quirk> more = EnumSet.of(quirk);
        more.addAll(quirks);
        return new ColumnType(kind, size, scale, more, labels, encoding);
    }

    ColumnType in(Encoding other) {
        return new ColumnType(kind, size, scale, quirks, labels, other);
    }

    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    /** Null for what compares as text. */
    public @Nullable ValueType valueType() {
        return Schema.Column.ofSql(
                        "",
                        switch (kind) {
                            case WHOLE -> size > 64 || (size == 64 && has(Quirk.UNSIGNED)) ? "NUMBER" : "BIGINT";
                            case DECIMAL -> "DECIMAL(" + size + "," + scale + ")";
                            case INSTANT -> "TIMESTAMP";
                            default -> kind.name();
                        })
                .type();
    }
}
