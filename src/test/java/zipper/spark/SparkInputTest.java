package zipper.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** How the settings pick a day's rows of an input table, and how its typed values are taken. */
class SparkInputTest extends SparkCase {
    private static final String COLUMNS = "(id INT, v STRING, " + DATES + ") USING parquet";

    /** An input with the partition of the first day, in a folder that Spark would name otherwise. */
    private String partitioned() {
        String input = table + "_in";
        folder.write("in/dt=2020-01-01/hr=03/part", "1\001a\n");
        folder.write("in/dt=2019-01-01/hr=03/part", "1\001old\n");
        spark.sql("CREATE EXTERNAL TABLE " + input + " (id INT, v STRING) PARTITIONED BY (dt STRING, hr INT)"
                + " STORED AS TEXTFILE LOCATION '" + path.resolve("in") + "'");
        spark.sql("MSCK REPAIR TABLE " + input);
        return input;
    }

    @Test
    void aConditionPicksPartitionsHoweverItNamesTheirColumn() throws IOException {
        create(COLUMNS);
        String input = partitioned();
        FileUtils.deleteDirectory(path.resolve("in/dt=2019-01-01").toFile());
        for (String column : List.of("dt", input + ".dt", "default.`" + input + "`.dt")) {
            String picking = "merge --input " + input + " --input-where " + column + "='{date}' --date";
            folder.run(picking, day(1));
            assertThat(folder.fails(4, picking, day(2))).contains("no partition");
        }
        assertThat(briefRows()).containsExactly("1,a,1,-");
    }

    @Test
    void aDayThatIsPickedOtherwiseIsNeverEmptyInSilence() {
        create(COLUMNS, "input-query = \"SELECT id, v FROM input WHERE dt = '{date}'\"");
        String input = "--input " + partitioned();

        folder.run("backfill --from", day(1), "--to", day(2), input);
        assertThat(folder.fails(4, "merge --date", day(2), input)).contains("input-query", "--expect-rows 0");
        assertThat(folder.fails(4, "merge --input-query= --input-where v='{date}' --date", day(2), input))
                .contains("empty-selection", "input-where", "--expect-rows 0");
    }

    @Test
    void sqlThatFailsAsItRunsIsAWrongSetting() {
        create(COLUMNS);
        feed("SELECT id, string(id) v FROM range(2)");
        for (String value : List.of(
                "date_format(v, 'yyyy-MM-ddTHH')",
                "regexp_extract(v, '(', 1)",
                "from_utc_timestamp(timestamp(id), 'Beijing')",
                "to_number(concat(v, 'x'), '99')",
                "(SELECT v FROM input)")) {
            assertThat(folder.fails(
                            2,
                            "merge --date",
                            day(1),
                            "--input-query",
                            Path.of("SELECT id, " + value + " v FROM input")))
                    .contains("input-query failed");
        }
        assertThat(folder.fails(
                        2, "backfill --from", day(1), "--to", day(1), "--input-where", Path.of("v RLIKE '[{date}'")))
                .contains("input-where failed");
    }

    @Test
    void aTypedMarkerDeletesByValue() {
        create(COLUMNS, "delete-when = 'del=1'");
        feed("SELECT id, 'a' v, 1.5 del FROM range(4)");
        folder.run("merge --date", day(1));
        List<String> markers = List.of("1d", "1.00", "true");
        for (int i = 0; i < markers.size(); i++) {
            feed("SELECT " + i + " id, 'a' v, " + markers.get(i) + " del");
            assertThat(folder.run("merge --force --date", day(2 + i))).contains("1 deleted");
        }
    }

    @Test
    void anOffsetIsConvertedForAColumnThatHasNoZone() {
        create("(id INT, v TIMESTAMP_NTZ, " + DATES + ") USING parquet", "time-zone = 'America/New_York'");
        feed("SELECT * FROM VALUES (1, '2019-01-01T10:00:00Z'), (2, '2019-03-10 02:30:00') AS t(id, v)");
        folder.run("merge --date", day(1));
        assertThat(folder.run("asof")).contains("1,2019-01-01 05:00:00", "2,2019-03-10 02:30:00");
    }
}
