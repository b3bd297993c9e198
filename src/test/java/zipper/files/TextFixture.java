package zipper.files;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.suite.Bounds.END;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import zipper.Folder;
import zipper.suite.Column;
import zipper.suite.Design;
import zipper.suite.Fixture;
import zipper.suite.Rows;

/** A table of CSV or Hive text, in one file or in a folder of partitions. */
final class TextFixture extends Fixture {
    private static final String NULL = "\\N";
    private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    private static final Map<Column.Type, String> TYPES =
            Map.of(Column.Type.INT, "int", Column.Type.DECIMAL, "decimal(4,1)");

    private final boolean partitioned;
    private Folder folder;
    private Design design;
    private List<Column> columns;
    private boolean hive;
    private String partitionColumn;

    TextFixture(boolean partitioned) {
        this.partitioned = partitioned;
    }

    @Override
    public Set<Feature> features() {
        return partitioned ? EnumSet.complementOf(EnumSet.of(Feature.ATOMIC_READS)) : EnumSet.allOf(Feature.class);
    }

    @Override
    public void create(Folder folder, Design design) {
        this.folder = design.variant() % 3 == 2 ? folder.cramped() : folder;
        this.design = design;
        columns = new ArrayList<>(design.columns());
        hive = design.variant() / 2 % 2 == 1;
        partitionColumn = design.variant() / 4 % 2 == 1 && !design.bounds().bySecond() ? END : "dt";
        configure();
    }

    @Override
    public void addColumn(Column column) {
        columns.add(column);
        configure();
    }

    private void configure() {
        folder.configure(design.settings(
                "table = 't'",
                csvInput(design),
                "new-columns = 'add'",
                columns.stream()
                        .filter(column -> TYPES.containsKey(column.type()))
                        .map(column -> "'" + column.name() + "=" + TYPES.get(column.type()) + "'")
                        .collect(joining(", ", "types = [", "]")),
                partitioned ? "partition-column = '" + partitionColumn + "'" : "",
                hive
                        ? "table-format = 'hive'\ntable-columns = '"
                                + columns.stream().map(Column::name).collect(joining(",")) + "'"
                        : ""));
    }

    /** The files never hold the partition column. */
    private List<String> namesInFiles() {
        return columns.stream()
                .map(Column::name)
                .filter(name -> !partitioned || !name.equals(partitionColumn))
                .toList();
    }

    private String partitionOf(Map<String, String> row) {
        return partitionColumn + "=" + (row.containsKey(END) ? row.get(END).substring(0, 10) : NULL_PARTITION);
    }

    @Override
    public void fill(Rows rows) {
        rows.values().stream()
                .collect(groupingBy(row -> partitioned ? "t/" + partitionOf(row) + "/000000_0" : "t"))
                .forEach((file, values) -> folder.write(file, text(new Rows(namesInFiles(), values))));
    }

    private String text(Rows rows) {
        return hive
                ? rows.fields().stream()
                        .map(row -> row.stream()
                                .map(value -> Objects.toString(value, NULL))
                                .collect(joining("\001", "", "\n")))
                        .collect(joining())
                : rows.csv();
    }

    private List<Map<String, String>> parse(String text) {
        return hive
                ? text.lines()
                        .map(line -> Stream.of(line.split("\001", -1))
                                .map(field -> field.equals(NULL) ? null : field)
                                .toList())
                        .map(fields -> Rows.row(namesInFiles(), fields))
                        .toList()
                : Rows.ofCsv(text).values();
    }

    @Override
    public List<Map<String, String>> rows() {
        if (!partitioned) {
            return folder.read("t") == null ? List.of() : parse(folder.read("t"));
        }
        List<Map<String, String>> rows = new ArrayList<>();
        for (String name : folder.names()) {
            String[] path = name.split("/", -1);
            if (path.length == 3 && path[0].equals("t") && path[2].matches("[^._].*")) {
                List<Map<String, String>> part = parse(folder.read(name));
                String value = path[1].substring(path[1].indexOf('=') + 1);
                if (partitionColumn.equals(END) && !value.equals(NULL_PARTITION)) {
                    part.forEach(row -> assertThat(row.put(END, value)).isNull());
                }
                assertThat(part).map(this::partitionOf).containsOnly(path[1]);
                rows.addAll(part);
            }
        }
        return rows;
    }

    @Override
    public Runnable save() {
        return folder.save();
    }

    /** The erased keys have a random salt, and their file is named after its checksum. */
    @Override
    public List<String> inventory() {
        return folder.names().stream()
                .map(name -> name.replaceFirst("(erased-\\d+)-.*", "$1"))
                .toList();
    }
}
