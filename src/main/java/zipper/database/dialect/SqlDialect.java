package zipper.database.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.schema.ValueType;
import zipper.settings.Database;
import zipper.sql.Login;

/** What differs between the databases. In its statements the table is {@code t}, and a batch of rows is {@code e}. */
public abstract class SqlDialect {

    public static SqlDialect of(String url) {
        return url.startsWith("jdbc:postgresql:")
                ? new PostgresDialect()
                : Database.isMySql(url) ? new MySqlDialect() : new DuckDbDialect();
    }

    abstract Connection connect(String url, Login login, Session.Use use) throws SQLException;

    /** Starts a transaction. A question sees one state of the database throughout. */
    abstract void begin(Session session, boolean onlyReads, ZoneId zone);

    /** The lock lasts at least as long as the transaction. */
    abstract boolean tryLock(Session session, long id);

    /** That of a table whose name has none. Null if the login has none either. */
    abstract @Nullable String schemaOf(Session session, String table);

    /** Null if there is no such table. */
    public abstract @Nullable Description describe(Session session, TableName table);

    /** The first column of each index that covers all rows. */
    public abstract List<String> indexedColumns(Session session, TableName table);

    /** A column for a new table. Null is text. */
    public abstract Column newColumn(Session session, String name, @Nullable ValueType type, boolean isIndexed);

    /** Creates a table, and an index on these of its columns. */
    public abstract List<String> creation(Session session, TableName table, List<Column> columns, List<Column> indexed);

    public abstract String index(TableName table, List<Column> columns);

    /** Creates the table of the ledger's files. */
    public abstract String ledgerCreation(TableName table);

    /** The expression that gives a column's value as text. Instants are in UTC, and binary values hexadecimal. */
    public abstract String reading(Column column, String value);

    /** The way back, from a text. */
    public abstract String writing(Column column, String text);

    /** A value in the form in which no collation takes two for equal. */
    abstract String exactly(String value);

    /** The rows as a relation {@code e}, whose columns are c0, c1 and so on. The first {@code joined} of them find rows. */
    public abstract Sql batch(Session session, List<Column> columns, int joined, List<Row> rows);

    /** The places of a table's erased rows that zipper cannot reach. */
    public abstract List<String> remains(String url);

    /** Whether a name is too long for a table or a column. */
    public abstract boolean cuts(String name);

    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public String quote(TableName name) {
        return quote(name.schema()) + "." + quote(name.table());
    }

    public String list(List<Column> columns, Function<Column, String> each) {
        return columns.stream().map(each).collect(Collectors.joining(", "));
    }

    /** The plain comparison lets an index serve. */
    public String equality(Column column, String other) {
        String own = "t." + quote(column.name());
        return own + " = " + other
                + (column.is(Column.Trait.LOOSE) ? " AND " + exactly(own) + " = " + exactly(other) : "");
    }

    /** {@code values} are by column. */
    public Sql update(TableName table, Sql batch, String condition, Map<Column, String> values) {
        return batch.within(
                "UPDATE " + quote(table) + " AS t SET "
                        + list(
                                List.copyOf(values.keySet()),
                                column -> quote(column.name()) + " = " + values.get(column))
                        + " FROM ",
                " WHERE " + condition);
    }

    public Sql delete(TableName table, Sql batch, String condition) {
        return batch.within("DELETE FROM " + quote(table) + " AS t USING ", " WHERE " + condition);
    }

    /** What lets an insert give an identity column its value. */
    public String overriding() {
        return "";
    }

    /** Has the checks that wait for the commit run now. */
    public void checkConstraints(Session session) {}

    /** The foreign keys that point at the table, as far as the login sees them. */
    public List<ForeignKey> referringTo(Session session, TableName table) {
        return List.of();
    }

    String definitions(List<Column> columns) {
        return list(columns, column -> quote(column.name()) + " " + column.declaration());
    }

    /** A batch for a database that takes an array for each column. */
    Sql arrays(List<Column> columns, List<Row> rows) {
        StringJoiner typed = new StringJoiner(", ", "(SELECT ", " FROM ");
        StringJoiner texts = new StringJoiner(", ", "(SELECT ", ") AS texts) AS e");
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            typed.add(writing(columns.get(i), "c" + i) + " AS c" + i);
            texts.add("unnest(CAST(? AS VARCHAR[])) AS c" + i);
            values.add(rows.stream().map(row -> row.get(column)).toArray(String[]::new));
        }
        return new Sql(typed.toString() + texts, values);
    }
}
