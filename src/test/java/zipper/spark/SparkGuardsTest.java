package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The guards that a catalog table's input can trip. */
class SparkGuardsTest extends SparkCase {
    private String refusal(int day, String rows, String... flags) {
        feed("SELECT * FROM VALUES " + rows);
        return folder.fails(
                3,
                Stream.concat(Stream.of("merge --date", day(day)), Stream.of(flags))
                        .toArray());
    }

    private void load(int day, String rows) {
        feed("SELECT * FROM VALUES " + rows);
        assertThat(folder.warnings("merge --date", day(day))).doesNotContain("warning");
    }

    @Test
    void keysAndValuesInAnotherSpelling() {
        create(
                "(id STRING, v STRING, " + DATES + ") STORED AS ORC PARTITIONED BY (dt STRING)",
                "partition-column = 'dt'");
        load(1, "('007', '1.50'), ('Ab', 'a'), ('Gone', 'a') AS v(id, v)");
        folder.run("erase Gone --force");
        assertThat(folder.fails(3, "erase ab --force")).contains("id=\"Ab\"");
        assertThat(refusal(2, "('7', 'a'), ('gone', 'a'), ('1.23457E+11', 'a') AS v(id, v)"))
                .contains("open key id=\"007\"", "an erased key", "spreadsheet");
        assertThat(refusal(2, "('007', '1.5'), ('ab ', 'a') AS v(id, v)", "--mode snapshot"))
                .contains("respelled-keys", "id=\"Ab\"", "respelled-values");
        load(2, "('007', 1.5), ('7', 2) AS v(id, v)");
        assertThat(briefRows()).as("a decimal compares by value").hasSize(3);
    }

    @Test
    void markersAndOrders() {
        create("(id INT, seq STRING, " + DATES + ") STORED AS PARQUET", "latest-by = 'seq'", "delete-when = 'gone=*'");
        load(1, "(1, 'v10', '0'), (1, 'v9', 'false') AS v(id, seq, gone)");
        assertThat(refusal(2, "(1, 'v9', '') AS v(id, seq, gone)")).contains("stale-rows");
        assertThat(refusal(2, "(1, 'v11', 'NULL') AS v(id, seq, gone)")).contains("input-query");
        assertThat(refusal(
                        2,
                        "(2, '17-DEC-80', '') AS v(id, seq, gone)",
                        "--date-columns seq --input-date-format dd-MMM-yy"))
                .contains("short-year");
    }

    @Test
    void aMapInAnotherOrderIsNoChangeAndAnOffsetIsNotDropped() {
        create("(id INT, tags MAP<STRING, INT>, at TIMESTAMP_NTZ, " + DATES + ") USING parquet");
        load(1, "(1, map('a', 1, 'b', 2), '2020-01-01 09:00:00') AS v(id, tags, at)");
        load(2, "(1, map('b', 2, 'a', 1), '2020-01-01 09:00:00') AS v(id, tags, at)");
        assertThat(rows()).hasSize(1);
        assertThat(refusal(3, "(1, map('a', 1), '2020-01-01 09:00:00+08:00') AS v(id, tags, at)"))
                .contains("dropped-offset", "time-zone");
    }

    @Test
    void aVariableInAConditionStaysTextAndOutOfTheLedger() {
        create("(id STRING, " + DATES + ") STORED AS PARQUET");
        spark.sql("CREATE TABLE " + table + "_in (id STRING) PARTITIONED BY (dt STRING) STORED AS PARQUET");
        String value = "it's db." + table + "_in.x";
        spark.sql("INSERT INTO " + table + "_in VALUES ('1', \"" + value + "\"), ('2', 'other')");
        folder.variables.put("S", value);
        folder.run("merge --date", day(1), "--input", table + "_in", "--input-where dt='{env:S}'");
        assertThat(briefRows()).containsExactly("1,1,-");
        assertThat(folder.run("log --changes")).contains("{env:S}");
        assertThat(folder.fails(4, "merge --date", day(2), "--input", table + "_in", "--input-where id='3'"))
                .contains("empty-selection");
    }
}
