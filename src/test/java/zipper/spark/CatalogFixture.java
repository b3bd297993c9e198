package zipper.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.spark.SparkCase.spark;
import static zipper.suite.Bounds.END;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import zipper.Folder;
import zipper.suite.Column;
import zipper.suite.Design;
import zipper.suite.Fixture;
import zipper.suite.Fixture.Feature;
import zipper.suite.Rows;

/** Any table on Spark, which plain SQL fills and reads. */
abstract class CatalogFixture extends Fixture {
    String table;

    /** Whether it has the column dt, with the day of each row's end. */
    boolean byDt;

    void configure(Folder folder, Design design, String... more) {
        folder.configure(design.settings(
                "engine = 'spark'",
                "table = '" + table + "'",
                "input = 'feed'",
                // The view gives the same rows at any time, but a backfill wants to see a date.
                "input-where = \"'{date}' <> ''\"",
                String.join("\n", more)));
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.ATOMIC_READS);
    }

    static String definition(Column column, boolean timesAsText) {
        return column.name() + " "
                + switch (column.type()) {
                    case TEXT -> "STRING";
                    case INT -> "INT";
                    case DECIMAL -> "DECIMAL(4,1)";
                    case DATE, TIMESTAMP ->
                        timesAsText ? "STRING" : column.type().name();
                };
    }

    @Override
    public void addColumn(Column column) {
        spark.sql("ALTER TABLE " + table + " ADD COLUMNS (" + definition(column, false) + ")");
    }

    @Override
    public void offer(Folder folder, Rows rows, String... times) {
        SparkCase.feed(SparkCase.select(rows.columns(), rows.fields()));
    }

    @Override
    public void fill(Rows rows) {
        String values = Stream.of(spark.table(table).schema().fields())
                .map(field -> field.name().equals("dt")
                        ? "left(" + END + ", 10)"
                        : "cast(" + field.name() + " AS " + field.dataType().sql() + ")")
                .collect(joining(", "));
        var session = spark.newSession();
        session.conf().set("hive.exec.dynamic.partition.mode", "nonstrict");
        session.sql("INSERT INTO " + table + " SELECT " + values + " FROM ("
                + SparkCase.select(rows.columns(), rows.fields()) + ")");
    }

    @Override
    public List<Map<String, String>> rows() {
        spark.catalog().refreshTable(table);
        Dataset<Row> stored = spark.table(table);
        List<String> columns = List.of(stored.columns());
        List<Map<String, String>> rows = new ArrayList<>();
        for (Row found : stored.selectExpr(
                        columns.stream().map(name -> "string(" + name + ")").toArray(String[]::new))
                .collectAsList()) {
            Map<String, String> row = Rows.row(
                    columns,
                    IntStream.range(0, found.size()).mapToObj(found::getString).toList());
            if (byDt) {
                assertThat(row.remove("dt"))
                        .as("the partition of %s", row)
                        .isEqualTo(row.containsKey(END) ? row.get(END).substring(0, 10) : null);
            }
            rows.add(row);
        }
        return rows;
    }
}
