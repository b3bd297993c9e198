package zipper.database.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;
import zipper.schema.ValueType;
import zipper.sql.Login;
import zipper.sql.MySqlLogin;
import zipper.sql.Zones;

/** MySQL 8 and MariaDB. */
final class MySqlDialect extends SqlDialect {
    private static final int LONGEST_NAME = 64;
    private static final int NO_SUCH_TABLE = 1146;
    private static final int NOT_ALLOWED = 1142;
    private static final String BATCH = "zipper_batch";

    /** An index holds 3,072 bytes, and a character may take four. */
    private static final int INDEXED_CHARACTERS = 700;

    /** Well below the smallest usual limit of a packet. */
    private static final int STATEMENT_CHARACTERS = 256 << 10;

    private static final String COLUMNS = """
            SELECT COLUMN_NAME, COLUMN_TYPE, CHARACTER_SET_NAME, COLLATION_NAME, CHARACTER_OCTET_LENGTH, IS_NULLABLE, EXTRA
            FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";

    private static final String FOREIGN_KEYS = """
            SELECT k.CONSTRAINT_NAME, k.TABLE_SCHEMA, k.TABLE_NAME, k.COLUMN_NAME, k.REFERENCED_COLUMN_NAME,
              r.DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION'), r.UPDATE_RULE NOT IN ('RESTRICT', 'NO ACTION'), 1
            FROM information_schema.KEY_COLUMN_USAGE k JOIN information_schema.REFERENTIAL_CONSTRAINTS r
              ON r.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME AND r.TABLE_NAME = k.TABLE_NAME
            WHERE k.REFERENCED_TABLE_SCHEMA = ? AND k.REFERENCED_TABLE_NAME = ? ORDER BY k.ORDINAL_POSITION""";

    @Override
    Connection connect(String url, Login login, Session.Use use) throws SQLException {
        return MySqlLogin.connect(url, (address, tls) -> {
            Map<String, String> options = new HashMap<>(tls);
            options.put("allowLocalInfile", "false");
            return login.at(address, options);
        });
    }

    /** The zone is one offset, which every server knows, and in which no hour repeats. */
    @Override
    void begin(Session session, boolean onlyReads, ZoneId zone) {
        session.run(Sql.of(Zones.forMySql(zone.getRules().getOffset(Instant.now()))
                + ", sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', sql_safe_updates = 0, sql_select_limit = "
                + Long.MAX_VALUE));
        if (onlyReads) {
            session.run(Sql.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
            session.run(Sql.of("START TRANSACTION READ ONLY"));
        }
    }

    @Override
    boolean tryLock(Session session, long id) {
        return Session.isTrue(
                session.rows(Sql.of("SELECT GET_LOCK(?, 0)", "zipper-" + id)).get(0), 0);
    }

    @Override
    @Nullable
    String schemaOf(Session session, String table) {
        return session.rows(Sql.of("SELECT DATABASE()")).get(0).get(0);
    }

    /** The catalog hides a table on which the login has no right, so the table itself is asked first. */
    @Override
    public @Nullable Description describe(Session session, TableName table) {
        int refusal = session.attempt("SELECT * FROM " + quote(table) + " LIMIT 0", Set.of(NO_SUCH_TABLE, NOT_ALLOWED));
        if (refusal != 0) {
            return refusal == NO_SUCH_TABLE ? null : new Description(List.of(), false, null);
        }
        List<String> engines = session.texts(Sql.of(
                "SELECT coalesce(t.ENGINE, 'VIEW') FROM information_schema.TABLES t LEFT JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE"
                        + " WHERE t.TABLE_SCHEMA = ? AND t.TABLE_NAME = ? AND coalesce(e.TRANSACTIONS, '') <> 'YES'",
                table.schema(),
                table.table()));
        return new Description(
                session.rows(Sql.of(COLUMNS, table.schema(), table.table())).stream()
                        .map(MySqlDialect::column)
                        .toList(),
                true,
                engines.isEmpty()
                        ? null
                        : engines.contains("VIEW")
                                ? "is a view"
                                : "uses " + engines.get(0) + ", which has no transactions");
    }

    private static Column column(Row row) {
        String type = Session.text(row, 1);
        String charset = row.get(2);
        String extra = Session.text(row, 6).toLowerCase(Locale.ROOT);
        ColumnType.Encoding encoding = new ColumnType.Encoding(
                Objects.toString(charset, ""), Long.parseLong(Objects.toString(row.get(4), "0")));
        return new Column(
                Session.text(row, 0),
                charset == null ? type : type + " CHARACTER SET " + charset + " COLLATE " + row.get(3),
                typeOf(type).in(encoding),
                Column.traits(Map.of(
                        Column.Trait.NOT_NULL, "NO".equals(row.get(5)),
                        Column.Trait.IDENTITY, extra.contains("auto_increment"),
                        Column.Trait.COMPUTED, extra.matches(".*(virtual|stored|persistent|row start|row end).*"),
                        Column.Trait.SELF_UPDATING, extra.contains("on update"),
                        Column.Trait.LOOSE, charset != null)));
    }

    private static ColumnType typeOf(String declared) {
        String standard = declared.replaceFirst("^(datetime|timestamp|time)$", "$1(0)")
                .replaceFirst("^timestamp.*", "$0 with time zone")
                .replaceFirst("^(tiny|medium|long)(text|blob)", "$2")
                .replaceFirst("^bit\\(1\\)$", "boolean");
        return ColumnType.of(standard).with(ColumnType.Quirk.FINITE);
    }

    @Override
    public List<String> indexedColumns(Session session, TableName table) {
        return session.texts(Sql.of(
                "SELECT COLUMN_NAME FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND SEQ_IN_INDEX = 1",
                table.schema(),
                table.table()));
    }

    @Override
    public List<ForeignKey> referringTo(Session session, TableName table) {
        return ForeignKey.of(session.rows(Sql.of(FOREIGN_KEYS, table.schema(), table.table())));
    }

    @Override
    public Column newColumn(Session session, String name, @Nullable ValueType type, boolean isIndexed) {
        String text = isIndexed ? "varchar(255)" : "longtext";
        String declared = type == null
                ? text
                : switch (type.kind()) {
                    case NUMBER -> text;
                    case JSON -> isMariaDb(session) ? text : "json";
                    case TIMESTAMP -> "datetime(6)";
                    case BOOLEAN -> "tinyint(1)";
                    case UUID -> "char(36)";
                    default -> type.label();
                };
        ColumnType known = typeOf(declared);
        if (known.kind() != ColumnType.Kind.TEXT) {
            return new Column(name, declared, known, Set.of());
        }
        // These two tell a from A, and from a with a space after it.
        String collation =
                !isIndexed ? "" : isMariaDb(session) ? " COLLATE utf8mb4_nopad_bin" : " COLLATE utf8mb4_0900_bin";
        return new Column(name, declared + " CHARACTER SET utf8mb4" + collation, known, Set.of(Column.Trait.LOOSE));
    }

    private static boolean isMariaDb(Session session) {
        return session.version().contains("MariaDB");
    }

    @Override
    public List<String> creation(Session session, TableName table, List<Column> columns, List<Column> indexed) {
        boolean needsKey = session
                .rows(
                        Sql.of(
                                "SHOW VARIABLES WHERE Variable_name IN ('sql_require_primary_key', 'innodb_force_primary_key')"))
                .stream()
                .anyMatch(variable -> "ON".equals(variable.get(1)));
        return List.of("CREATE TABLE " + quote(table) + " (" + definitions(columns)
                + (needsKey ? ", zipper_row_id bigint unsigned AUTO_INCREMENT INVISIBLE PRIMARY KEY" : "")
                + ", KEY (" + indexParts(indexed) + ")) ENGINE = InnoDB");
    }

    @Override
    public String index(TableName table, List<Column> columns) {
        return "ALTER TABLE " + quote(table) + " ADD KEY (" + indexParts(columns) + ")";
    }

    private String indexParts(List<Column> all) {
        List<Column> columns = all.subList(0, Math.min(all.size(), 16));
        int share = Math.min(INDEXED_CHARACTERS / columns.size(), 255);
        return list(columns, column -> {
            ColumnType type = column.type();
            boolean isLong = (type.kind() == ColumnType.Kind.TEXT || type.kind() == ColumnType.Kind.BINARY)
                    && (type.size() == 0 || type.size() > share);
            return quote(column.name())
                    + (isLong
                            ? "(" + (column.declaration().startsWith("tiny") ? Math.min(share, 63) : share) + ")"
                            : "");
        });
    }

    @Override
    public String ledgerCreation(TableName table) {
        return "CREATE TABLE " + quote(table)
                + " (name varchar(200) CHARACTER SET ascii COLLATE ascii_bin, piece int, content longblob NOT NULL, PRIMARY KEY (name, piece)) ENGINE = InnoDB";
    }

    /** As its own text, a FLOAT would have only six digits. */
    @Override
    public String reading(Column column, String value) {
        return switch (column.type().kind()) {
            case BINARY -> "HEX(" + value + ")";
            case INSTANT -> "CAST(coalesce(CONVERT_TZ(" + value + ", @@time_zone, '+00:00'), " + value + ") AS CHAR)";
            case FLOAT, BOOLEAN -> "CAST(" + value + " + 0E0 AS CHAR)";
            case TEXT -> value;
            default -> isBytes(column) ? "HEX(" + value + ")" : "CAST(" + value + " AS CHAR)";
        };
    }

    /** Of the types that only the database's own columns may have. */
    private static boolean isBytes(Column column) {
        return column.declaration().matches("(?s)(bit\\(\\d+\\)|geom|multi|point|linestring|polygon|vector).*")
                && column.type().kind() == ColumnType.Kind.OTHER;
    }

    @Override
    public String writing(Column column, String text) {
        return switch (column.type().kind()) {
            case BINARY -> "UNHEX(" + text + ")";
            case INSTANT -> "CONVERT_TZ(" + text + ", '+00:00', @@time_zone)";
            case BOOLEAN -> "(" + text + " = 'true')";
            default -> isBytes(column) ? "UNHEX(" + text + ")" : text;
        };
    }

    @Override
    String exactly(String value) {
        return "CAST(" + value + " AS BINARY)";
    }

    /** A temporary table. Its index is part of its definition, since adding one would commit. */
    @Override
    public Sql batch(Session session, List<Column> columns, int joined, List<Row> rows) {
        List<Column> own = IntStream.range(0, columns.size())
                .mapToObj(i -> new Column(
                        "c" + i,
                        columns.get(i).declaration() + " NULL",
                        columns.get(i).type(),
                        Set.of()))
                .toList();
        // A DELETE with a join needs a current database, even where it names the table's.
        session.run(Sql.of("USE " + quote(session.table.schema())));
        session.run(Sql.of("DROP TEMPORARY TABLE IF EXISTS " + quote(session.beside(BATCH))));
        session.run(Sql.of("CREATE TEMPORARY TABLE " + quote(session.beside(BATCH)) + " (n int PRIMARY KEY, "
                + definitions(own) + (joined == 0 ? "" : ", KEY (" + indexParts(own.subList(0, joined)) + ")") + ")"));
        String placeholders = list(columns, column -> writing(column, "?"));
        for (int next = 0; next < rows.size(); ) {
            StringJoiner tuples = new StringJoiner(",");
            List<@Nullable Object> values = new ArrayList<>();
            for (long size = 0; next < rows.size() && size < STATEMENT_CHARACTERS; next++) {
                tuples.add("(" + next + ", " + placeholders + ")");
                for (String value : rows.get(next).toArray()) {
                    values.add(value);
                    size += 8 + StringUtils.length(value);
                }
            }
            session.run(new Sql("INSERT INTO " + quote(session.beside(BATCH)) + " VALUES " + tuples, values));
        }
        return Sql.of(quote(session.beside(BATCH)) + " AS e");
    }

    @Override
    public Sql update(TableName table, Sql batch, String condition, Map<Column, String> values) {
        return batch.within(
                "UPDATE " + quote(table) + " AS t JOIN ",
                " ON " + condition + " SET "
                        + list(
                                List.copyOf(values.keySet()),
                                column -> "t." + quote(column.name()) + " = " + values.get(column)));
    }

    @Override
    public Sql delete(TableName table, Sql batch, String condition) {
        return batch.within("DELETE t FROM " + quote(table) + " AS t JOIN ", " ON " + condition);
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public List<String> remains(String url) {
        return List.of("the server's logs and backups", "the table's history if it has system versioning");
    }

    @Override
    public boolean cuts(String name) {
        return name.length() > LONGEST_NAME;
    }
}
