package zipper.database.dialect;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.schema.ValueType;
import zipper.settings.Database;
import zipper.sql.DuckDb;
import zipper.sql.Login;

/** A DuckDB file. It admits one process that writes or several that read, so opening it takes the lock. */
final class DuckDbDialect extends SqlDialect {
    private static final String OF_THE_TABLE =
            " WHERE database_name = current_database() AND lower(schema_name) = lower(?) AND lower(table_name) = lower(?)";

    private String database = "";

    /** An empty database in memory stands in for a file that this run must not create. */
    @Override
    Connection connect(String url, Login login, Session.Use use) throws SQLException {
        Map<String, String> options = new HashMap<>(DuckDb.LIMITS);
        // The driver would end a streamed result in silence where the query fails.
        options.put("jdbc_stream_results", "false");
        if (use != Session.Use.CREATE && Files.notExists(requireNonNull(Database.fileOf(url)))) {
            return login.at("jdbc:duckdb:", options);
        }
        if (use == Session.Use.READ) {
            options.put("duckdb.read_only", "true");
        }
        return login.at(url, options);
    }

    @Override
    void begin(Session session, boolean onlyReads, ZoneId zone) {
        session.run(Sql.of(DuckDb.setting(zone)));
        database = session.texts(Sql.of("SELECT current_database()")).get(0);
    }

    /** With its database, since a file may have the name of one of its schemas. */
    @Override
    public String quote(TableName name) {
        return quote(database) + "." + super.quote(name);
    }

    @Override
    boolean tryLock(Session session, long id) {
        return true;
    }

    @Override
    String schemaOf(Session session, String table) {
        return "main";
    }

    @Override
    public @Nullable Description describe(Session session, TableName table) {
        List<Row> rows = session.rows(Sql.of(
                "SELECT column_name, data_type, NOT is_nullable, coalesce(column_default, '') LIKE 'nextval(%' FROM duckdb_columns()"
                        + OF_THE_TABLE + " ORDER BY column_index",
                table.schema(),
                table.table()));
        if (rows.isEmpty()) {
            return null;
        }
        List<String> definition =
                session.texts(Sql.of("SELECT sql FROM duckdb_tables()" + OF_THE_TABLE, table.schema(), table.table()));
        return new Description(
                rows.stream()
                        .map(row -> column(row, String.join("", definition)))
                        .toList(),
                true,
                definition.isEmpty() ? "is a view" : null);
    }

    /** Only the table's definition shows which columns are computed, or have a collation. */
    private Column column(Row row, String definition) {
        String name = Session.text(row, 0);
        String type = Session.text(row, 1);
        boolean isComputed = Stream.of(name, quote(name))
                .flatMap(spelling -> Stream.of("(" + spelling, ", " + spelling))
                .anyMatch(start -> definition.contains(start + " " + type + " GENERATED ALWAYS AS"));
        return new Column(
                name,
                type,
                ColumnType.of(type),
                Column.traits(Map.of(
                        Column.Trait.NOT_NULL,
                        Session.isTrue(row, 2),
                        Column.Trait.IDENTITY,
                        Session.isTrue(row, 3),
                        Column.Trait.COMPUTED,
                        isComputed,
                        Column.Trait.LOOSE,
                        type.equals("VARCHAR") && definition.contains("COLLATE"))));
    }

    @Override
    public List<String> indexedColumns(Session session, TableName table) {
        return session.texts(Sql.of(
                "SELECT trim(CAST(expressions AS VARCHAR[])[1], '\"') FROM duckdb_indexes()" + OF_THE_TABLE
                        + " UNION ALL SELECT constraint_column_names[1] FROM duckdb_constraints()" + OF_THE_TABLE
                        + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE')",
                table.schema(),
                table.table(),
                table.schema(),
                table.table()));
    }

    @Override
    public Column newColumn(Session session, String name, @Nullable ValueType type, boolean isIndexed) {
        String declaration = type == null || type.kind() == ValueType.Kind.NUMBER ? "varchar" : type.label();
        return new Column(name, declaration, ColumnType.of(declaration), Set.of());
    }

    @Override
    public List<String> creation(Session session, TableName table, List<Column> columns, List<Column> indexed) {
        return List.of("CREATE TABLE " + quote(table) + " (" + definitions(columns) + ")", index(table, indexed));
    }

    @Override
    public String index(TableName table, List<Column> columns) {
        return "CREATE INDEX " + quote(table.table() + "__zipper_key") + " ON " + quote(table) + " ("
                + list(columns, column -> quote(column.name())) + ")";
    }

    @Override
    public String ledgerCreation(TableName table) {
        return "CREATE TABLE " + quote(table)
                + " (name VARCHAR NOT NULL, piece INTEGER NOT NULL, content BLOB NOT NULL)";
    }

    @Override
    public String reading(Column column, String value) {
        return switch (column.type().kind()) {
            case BINARY -> "hex(" + value + ")";
            case INSTANT -> "CAST(timezone('UTC', " + value + ") AS VARCHAR)";
            default -> "CAST(" + value + " AS VARCHAR)";
        };
    }

    @Override
    public String writing(Column column, String text) {
        return switch (column.type().kind()) {
            case BINARY -> "unhex(" + text + ")";
            case INSTANT -> "timezone('UTC', CAST(" + text + " AS TIMESTAMP))";
            default -> "CAST(" + text + " AS " + column.declaration() + ")";
        };
    }

    @Override
    String exactly(String value) {
        return "encode(" + value + ")";
    }

    @Override
    public Sql batch(Session session, List<Column> columns, int joined, List<Row> rows) {
        return arrays(columns, rows);
    }

    @Override
    public List<String> remains(String url) {
        return List.of("the free blocks of " + Database.fileOf(url) + ", and its backups");
    }

    @Override
    public boolean cuts(String name) {
        return false;
    }
}
