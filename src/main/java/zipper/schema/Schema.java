package zipper.schema;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Named columns and their types. Every feed carries one, and the ledger records the table's. */
public record Schema(List<Column> columns) implements Serializable {
    public static final Schema EMPTY = new Schema(List.of());

    /** How a column's values come. */
    public enum Form {
        /** As people wrote them, so that {@code input-null} and {@code input-decimal} apply. */
        TEXT,
        /** The same, from a file with semicolons, which is how countries with a decimal comma write CSV. */
        TEXT_WITH_SEMICOLONS,
        /** In the one spelling of their type, or as JSON has them. */
        VALUE,
        /** As times with an offset, which are stored on the table's wall clock. */
        INSTANT
    }

    /** The type is null for text, and for whatever compares as text. */
    public record Column(String name, @Nullable ValueType type, Form form) implements Serializable {
        public Column(String name, @Nullable ValueType type) {
            this(name, type, Form.VALUE);
        }

        /** The one mapping of SQL's types, for JDBC, DuckDB and Spark. */
        public static Column ofSql(String name, String sqlType) {
            String usual = sqlType.replaceFirst("(?s)^((STRUCT|MAP|UNION|ARRAY)[(<].*|.*]|VARIANT|JSONB)$", "JSON")
                    .replaceFirst("^U?(TINYINT|SMALLINT|INTEGER)$", "BIGINT")
                    .replaceFirst("^(UBIGINT|U?HUGEINT)$", "NUMBER")
                    .replaceFirst("^(FLOAT|REAL)$", "DOUBLE")
                    .replaceFirst("^TIMESTAMP.*", "TIMESTAMP");
            ValueType type = ValueType.named(usual);
            return new Column(
                    name,
                    type == null && usual.startsWith("DECIMAL") ? new ValueType(ValueType.Kind.NUMBER) : type,
                    sqlType.matches("TIMESTAMP.WITH.TIME.?ZONE") ? Form.INSTANT : Form.VALUE);
        }

        public boolean isText() {
            return form == Form.TEXT || form == Form.TEXT_WITH_SEMICOLONS;
        }
    }

    public static Schema ofText(List<String> names, Form form) {
        return new Schema(
                names.stream().map(name -> new Column(name, null, form)).toList());
    }

    /** The way back from {@link #names} and {@link #types}. */
    public static Schema of(List<String> names, Map<String, String> types) {
        return new Schema(names.stream()
                .map(name -> new Column(name, types.containsKey(name) ? ValueType.named(types.get(name)) : null))
                .toList());
    }

    /** For an answer of zipper's own, in which these columns are counts. */
    public static Schema ofCounts(String... names) {
        return new Schema(Stream.of(names)
                .map(name -> new Column(name, new ValueType(ValueType.Kind.BIGINT)))
                .toList());
    }

    public Schema and(String name, ValueType type) {
        return new Schema(Stream.concat(columns.stream(), Stream.of(new Column(name, type)))
                .toList());
    }

    public Column get(int position) {
        return columns.get(position);
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** By column, for those that have one. */
    public Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column -> Stream.ofNullable(column.type).forEach(type -> types.put(column.name, type.label())));
        return types;
    }

    /** With the source's word on each column that it gives as values. Plain text says nothing of a type. */
    public Schema typedBy(Schema source) {
        Map<String, String> types = types();
        source.columns.stream().filter(column -> !column.isText()).forEach(column -> types.remove(column.name));
        types.putAll(source.types());
        return of(names(), types);
    }
}
