package zipper.input.changelog;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A table of the source. A part that the message does not give is empty, and with no table it is the whole database. */
record TableName(String database, String schema, String table) {

    /** Whether {@code input-table} may mean this one. */
    boolean isNamed(String wanted) {
        if (table.isEmpty()) {
            return !wanted.contains(".")
                    || StringUtils.substringBefore(wanted, '.').equalsIgnoreCase(database);
        }
        return wanted.equalsIgnoreCase(table)
                || wanted.equalsIgnoreCase(database + "." + table)
                || wanted.equalsIgnoreCase(schema + "." + table)
                || wanted.equalsIgnoreCase(toString())
                || (database.isEmpty()
                        && StringUtils.substringAfterLast(wanted, '.').equalsIgnoreCase(table));
    }

    /** For a name from a statement, which may lack the database or the table. */
    boolean includes(TableName other) {
        return (database.isEmpty() || database.equalsIgnoreCase(other.database))
                && (schema.isEmpty() || schema.equalsIgnoreCase(other.schema))
                && (table.isEmpty() || table.equalsIgnoreCase(other.table));
    }

    @Override
    public String toString() {
        return Stream.of(database, schema, table)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("."));
    }
}
