package zipper.database;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import zipper.Folder;
import zipper.suite.Column;
import zipper.suite.Design;
import zipper.suite.Fixture;
import zipper.suite.Rows;

/** A table in a database. One in three is left to the first merge to create. */
final class DatabaseFixture extends Fixture {
    private final TestSchema schema;
    private Design design;

    DatabaseFixture(TestSchema schema) {
        this.schema = schema;
    }

    @Override
    public Set<Feature> features() {
        return EnumSet.allOf(Feature.class);
    }

    @Override
    public void create(Folder folder, Design design) {
        this.design = design;
        schema.empty();
        // MySQL commits the creation by itself, so a crash of the first merge shows. ServerCases has that.
        boolean isNew = design.variant() % 3 == 0
                && !(schema.server.isMySql() && design.columns().size() == 4);
        (design.variant() % 3 == 2 ? folder.cramped() : folder)
                .configure(design.settings(
                        schema.settings(),
                        csvInput(design),
                        "new-columns = 'add'",
                        "time-zone = 'UTC'",
                        design.columns().stream()
                                .filter(column -> isNew
                                        && (column.type() == Column.Type.INT || column.type() == Column.Type.DECIMAL))
                                .map(column -> "'" + column.name() + "=" + type(column) + "'")
                                .collect(Collectors.joining(", ", "types = [", "]"))));
        if (!isNew) {
            createTable();
        }
    }

    private String type(Column column) {
        return switch (column.type()) {
            case TEXT -> "varchar(40)";
            case INT -> "int";
            case DECIMAL -> "decimal(4,1)";
            case DATE -> "date";
            case TIMESTAMP -> schema.server.isMySql() ? "datetime" : "timestamp";
        };
    }

    private void createTable() {
        schema.run(design.columns().stream()
                .map(column -> column.name() + " " + type(column))
                .collect(Collectors.joining(", ", "CREATE TABLE IF NOT EXISTS @t (", ")")));
    }

    /** The merge adds it. */
    @Override
    public void addColumn(Column column) {}

    @Override
    public void fill(Rows rows) {
        createTable();
        insert(rows.values());
    }

    private void insert(List<Map<String, String>> rows) {
        for (Map<String, String> row : rows) {
            schema.run("INSERT INTO @t (" + String.join(",", row.keySet()) + ") VALUES ('"
                    + String.join("','", row.values()) + "')");
        }
    }

    @Override
    public List<Map<String, String>> rows() {
        List<Map<String, String>> rows = schema.tables().contains("t") ? schema.query("SELECT * FROM @t") : List.of();
        for (Map<String, String> row : rows) {
            row.values().removeIf(Objects::isNull);
            row.replaceAll((column, value) -> value.replaceFirst("(?<=:\\d\\d)\\.0+$", ""));
        }
        return rows;
    }

    private record Piece(String name, int number, String hex) {}

    private List<Piece> ledger() {
        return !schema.tables().contains("t__zipper")
                ? List.of()
                : schema
                        .query("SELECT name, piece, "
                                + (schema.server == Server.POSTGRES ? "encode(content, 'hex')" : "hex(content)")
                                + " AS hex FROM @t__zipper")
                        .stream()
                        .map(row -> new Piece(row.get("name"), Integer.parseInt(row.get("piece")), row.get("hex")))
                        .toList();
    }

    @Override
    public Runnable save() {
        if (schema.file != null) {
            return new Folder(schema.file.getParent()).save();
        }
        boolean hasTable = schema.tables().contains("t");
        List<Map<String, String>> rows = rows();
        List<Piece> ledger = ledger();
        return () -> {
            if (hasTable) {
                createTable();
            }
            schema.run(hasTable ? "DELETE FROM @t" : "DROP TABLE IF EXISTS @t");
            insert(rows);
            if (ledger.isEmpty()) {
                schema.run("DROP TABLE IF EXISTS @t__zipper");
                return;
            }
            boolean isPostgres = schema.server == Server.POSTGRES;
            schema.run(
                    "CREATE TABLE IF NOT EXISTS @t__zipper (name varchar(200), piece int, content "
                            + (isPostgres ? "bytea" : "longblob") + ")",
                    "DELETE FROM @t__zipper",
                    ledger.stream()
                            .map(piece -> "('" + piece.name() + "', " + piece.number() + ", "
                                    + (isPostgres ? "'\\x" : "x'") + piece.hex() + "')")
                            .collect(Collectors.joining(", ", "INSERT INTO @t__zipper VALUES ", "")));
        };
    }

    /** The erased keys have a random salt, and their file is named after its checksum. */
    @Override
    public List<String> inventory() {
        return ledger().stream()
                .map(piece -> piece.name().replaceFirst("(erased-\\d+)-.*", "$1"))
                .sorted()
                .toList();
    }
}
