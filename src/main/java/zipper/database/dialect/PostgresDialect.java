package zipper.database.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.schema.ValueType;
import zipper.sql.Login;
import zipper.sql.Zones;

final class PostgresDialect extends SqlDialect {
    private static final int LONGEST_NAME = 63;

    /** With the type behind a domain, and an enum's labels. */
    private static final String COLUMNS = """
            SELECT a.attname, format_type(a.atttypid, a.atttypmod),
              CASE WHEN b.typtype = 'e' THEN
                  (SELECT 'enum(' || string_agg('''' || replace(enumlabel, '''', '''''') || '''', ',') || ')' FROM pg_enum WHERE enumtypid = b.oid)
                WHEN b.typname = 'citext' THEN 'citext'
                ELSE format_type(b.oid, CASE WHEN y.typtype = 'd' THEN y.typtypmod ELSE a.atttypmod END) END,
              a.attnotnull, a.attidentity <> '' OR coalesce(pg_get_expr(d.adbin, d.adrelid), '') LIKE 'nextval(%', a.attgenerated <> '',
              b.typname = 'citext' OR NOT coalesce(l.collisdeterministic, true), has_table_privilege(c.oid, 'SELECT'), c.relkind IN ('r', 'p')
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
              JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
              JOIN pg_type y ON y.oid = a.atttypid JOIN pg_type b ON b.oid = CASE WHEN y.typtype = 'd' THEN y.typbasetype ELSE y.oid END
              LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum LEFT JOIN pg_collation l ON l.oid = a.attcollation
            WHERE n.nspname = ? AND c.relname = ? ORDER BY a.attnum""";

    private static final String FOREIGN_KEYS = """
            SELECT k.oid, n.nspname, c.relname, own.attname, target.attname, k.confdeltype IN ('c', 'n', 'd'), k.confupdtype IN ('c', 'n', 'd'),
              has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') AND NOT c.relrowsecurity
            FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
              CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair(own, target, place)
              JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = pair.own
              JOIN pg_attribute target ON target.attrelid = k.confrelid AND target.attnum = pair.target
            WHERE k.contype = 'f' AND k.confrelid = to_regclass(?) ORDER BY k.oid, pair.place""";

    /** It prepares no named statement, since a pooler may hand the next transaction another connection. */
    @Override
    Connection connect(String url, Login login, Session.Use use) throws SQLException {
        return login.at(
                url,
                Map.of(
                        "ApplicationName",
                        "zipper",
                        "tcpKeepAlive",
                        "true",
                        "loginTimeout",
                        "60",
                        "prepareThreshold",
                        "0"));
    }

    @Override
    void begin(Session session, boolean onlyReads, ZoneId zone) {
        // A writer must see what the last holder of the lock has committed. A policy that hides rows is to be an error.
        session.run(
                Sql.of("SET TRANSACTION ISOLATION LEVEL " + (onlyReads ? "REPEATABLE READ READ ONLY" : "READ COMMITTED")
                        + "; SET LOCAL row_security = off; SET LOCAL extra_float_digits = 3; SET LOCAL jit = off; "
                        + Zones.forPostgres(zone)));
    }

    @Override
    boolean tryLock(Session session, long id) {
        return Session.isTrue(
                session.rows(Sql.of("SELECT pg_try_advisory_xact_lock(" + id + ")"))
                        .get(0),
                0);
    }

    @Override
    @Nullable
    String schemaOf(Session session, String table) {
        return session.rows(Sql.of(
                        "SELECT coalesce((SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(?)), current_schema())",
                        quote(table)))
                .get(0)
                .get(0);
    }

    @Override
    public @Nullable Description describe(Session session, TableName table) {
        List<Row> rows = session.rows(Sql.of(COLUMNS, table.schema(), table.table()));
        return rows.isEmpty()
                ? null
                : new Description(
                        rows.stream().map(PostgresDialect::column).toList(),
                        Session.isTrue(rows.get(0), 7),
                        Session.isTrue(rows.get(0), 8) ? null : "is a view or a foreign table");
    }

    private static Column column(Row row) {
        return new Column(
                Session.text(row, 0),
                Session.text(row, 1),
                ColumnType.of(Session.text(row, 2)).with(ColumnType.Quirk.NO_NUL),
                Column.traits(Map.of(
                        Column.Trait.NOT_NULL, Session.isTrue(row, 3),
                        Column.Trait.IDENTITY, Session.isTrue(row, 4),
                        Column.Trait.COMPUTED, Session.isTrue(row, 5),
                        Column.Trait.LOOSE, Session.isTrue(row, 6))));
    }

    @Override
    public List<String> indexedColumns(Session session, TableName table) {
        return session.texts(Sql.of(
                "SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] WHERE indrelid = to_regclass(?) AND indpred IS NULL",
                quote(table)));
    }

    @Override
    public List<ForeignKey> referringTo(Session session, TableName table) {
        return ForeignKey.of(session.rows(Sql.of(FOREIGN_KEYS, quote(table))));
    }

    @Override
    public Column newColumn(Session session, String name, @Nullable ValueType type, boolean isIndexed) {
        String declaration = type == null
                ? "text"
                : switch (type.kind()) {
                    case DOUBLE -> "double precision";
                    case JSON -> "jsonb";
                    case NUMBER -> "numeric";
                    default -> type.label();
                };
        return new Column(name, declaration, ColumnType.of(declaration).with(ColumnType.Quirk.NO_NUL), Set.of());
    }

    /** With no primary key, a table that is published for replication would refuse every update. */
    @Override
    public List<String> creation(Session session, TableName table, List<Column> columns, List<Column> indexed) {
        return List.of(
                "CREATE TABLE " + quote(table) + " (" + definitions(columns) + ")",
                "ALTER TABLE " + quote(table) + " REPLICA IDENTITY FULL",
                index(table, indexed));
    }

    @Override
    public String index(TableName table, List<Column> columns) {
        return "CREATE INDEX ON " + quote(table) + " (" + list(columns, column -> quote(column.name())) + ")";
    }

    @Override
    public String ledgerCreation(TableName table) {
        return "CREATE TABLE " + quote(table)
                + " (name text, piece integer, content bytea NOT NULL, PRIMARY KEY (name, piece))";
    }

    @Override
    public String reading(Column column, String value) {
        return switch (column.type().kind()) {
            case BINARY -> "encode(" + value + ", 'hex')";
            case INSTANT -> "CAST(timezone('UTC', " + value + ") AS text)";
            default -> "CAST(" + value + " AS text)";
        };
    }

    @Override
    public String writing(Column column, String text) {
        return switch (column.type().kind()) {
            case BINARY -> "decode(" + text + ", 'hex')";
            case INSTANT -> "timezone('UTC', CAST(" + text + " AS timestamp))";
            default -> "CAST(" + text + " AS " + column.declaration() + ")";
        };
    }

    @Override
    String exactly(String value) {
        return "CAST(" + value + " AS text) COLLATE \"C\"";
    }

    @Override
    public Sql batch(Session session, List<Column> columns, int joined, List<Row> rows) {
        return arrays(columns, rows);
    }

    @Override
    public String overriding() {
        return " OVERRIDING SYSTEM VALUE";
    }

    @Override
    public void checkConstraints(Session session) {
        session.run(Sql.of("SET CONSTRAINTS ALL IMMEDIATE"));
    }

    @Override
    public List<String> remains(String url) {
        return List.of("the server's logs and backups", "the table's dead rows until VACUUM");
    }

    @Override
    public boolean cuts(String name) {
        return name.getBytes(UTF_8).length > LONGEST_NAME;
    }
}
