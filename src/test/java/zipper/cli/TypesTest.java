package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import zipper.Folder;
import zipper.schema.Numbers;

/** Typed values, and NULL in a CSV table. */
class TypesTest extends FolderCase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "int | 7 | 007;+7;7.0; 7 ;7.",
                "bigint | -9223372036854775808 | -9,223,372,036,854,775,808",
                "decimal(10,2) | 1234.50 | 1,234.50;1234.5;1234.500;1.2345e3",
                "decimal(2,2) | 0.00 | 0;-0.0;.0",
                "double | 2 | 2.0;2e0;2.00000000000000000001",
                "double | 0.1 | .10;1E-1;0.10000000000000001",
                "double | 200000000000000000000000 | 2e23;1.9999999999999998E23",
                "double | -Infinity | -inf",
                "boolean | true | Y;yes;t;1;TRUE",
                "date | 2020-01-05 | 2020/1/5;20200105;2020-01-05 00:00:00;2020年1月5日",
                "timestamp | 2020-01-05 09:30:00 | 2020/1/5 9:30;2020-01-05T01:30:00.000Z",
                "timestamp | 2020-01-05 00:00:00.000000001 | 2020-01-05 00:00:00.000000001"
            })
    void everySpellingGivesTheOne(String type, String one, String others) {
        folder.configure("types = 'v=" + type + "'", "time-zone = 'Asia/Shanghai'");
        int day = 0;
        for (String spelling : (others + ";" + one).split(";", -1)) {
            folder.merge(++day, "id,v\n1,\"" + spelling + "\"\n");
        }
        assertThat(folder.table()).isEqualTo(Folder.HEADER + "1," + one + ",2020-01-01,9999-12-31\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bigint | 1.5;1.23457E+17;9223372036854775808;1,5;12,34;0,123;n/a;-;٣",
                "decimal(4,2) | 1.005;100;1e9999;1.2.3",
                "decimal(20,0) | 1.23457E+17",
                "double | 1e999;0x10;1d;1,5",
                "boolean | 2;maybe",
                "date | 2020-01-05 09:30;1/5/2020;2020-02-30;43835",
                "timestamp | 2020-01-05 25:00;2020-01-05 09:30 EST"
            })
    void whatDoesNotFitIsABadRow(String type, String values) {
        for (String value : values.split(";", -1)) {
            assertThat(folder.mergeFails(3, 1, "id,v\n1,\"" + value + "\"\n", "--types v=" + type))
                    .contains("in.csv:2: v (in types)", value);
        }
    }

    @Test
    void floatingPointNumbersHaveTheFewestDigitsThatReadBack() {
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            double value =
                    i < 2000 ? Math.scalb(1.0, i - 1074) : Math.abs(Double.longBitsToDouble(random.nextLong() >>> 2));
            BigDecimal digits = new BigDecimal(Numbers.shortest(value)).stripTrailingZeros();
            assertThat(digits.doubleValue()).isEqualTo(value);
            for (RoundingMode mode :
                    digits.precision() == 1 ? List.<RoundingMode>of() : List.of(RoundingMode.UP, RoundingMode.DOWN)) {
                assertThat(new BigDecimal(value)
                                .round(new MathContext(digits.precision() - 1, mode))
                                .doubleValue())
                        .isNotEqualTo(value);
            }
        }
        assertThat(Numbers.shortest(0.1f)).isEqualTo("0.1");
        assertThat(Numbers.shortest(1e10f)).isEqualTo("10000000000");
    }

    @Test
    void aDecimalCommaAppliesToTextAndToWhatWasStoredFromIt() {
        folder.merge(1, "id;v\n1;1.234,5\n");
        folder.configure("types = ['v=decimal(10,2)']", "input-decimal = ','");
        assertThat(folder.merge(2, "id;v\n1;1234,50\n2;1.234\n")).contains("0 changed");
        assertThat(folder.run("merge --date", day(3), "--input", folder.write("in.json", "{\"id\":2,\"v\":1234.0}")))
                .contains("1 unchanged");
        assertThat(folder.mergeFails(3, 4, "id;v\n1;1.50\n")).contains("input-decimal");
    }

    @Test
    void typesThatComeLaterCompareWithTheStoredSpellingAndEachLoadKeepsItsOwn() {
        folder.merge(1, "id,v,d\n1,1.5,2020/1/5\n2,n/a,\n");
        assertThat(folder.mergeFails(3, 2, "id,v,d\n1,1.50,2020/1/5\n"))
                .contains("to v, as from \"1.5\" to \"1.50\"", "types");
        assertThat(folder.mergeFails(3, 2, "id,v,d\n1,1.6,2020-01-05\n"))
                .contains("to d, as from")
                .doesNotContain("to v");
        String types = "--types v=decimal(10,2),d=date";
        folder.merge(2, "id,v,d\n1,2,2020-01-05\n", types);
        folder.merge(3, "id,v,d\n1,1.50,2020-01-05\n2,1,\n", types);
        folder.run("revert --date", day(2));
        assertThat(folder.rows()).containsExactly("1,1.5,2020/1/5,1,-", "2,n/a,,1,2", "2,1.00,,3,-");
        assertThat(folder.merge(3, "id,v,d\n1,1.50,2020-01-05\n2,1,\n", "--json"))
                .contains("retry");
        assertThat(folder.fails(3, "history --output out.parquet", types))
                .contains("v cannot be written as Parquet", "n/a");
    }

    @Test
    void aKeyGetsATypeOnlyIfAllStoredKeysHaveItsSpelling() {
        folder.configure("table = 'dim'", "partition-column = 'dt'", "delete-when = 'op=D'");
        folder.merge(1, "id,op\n7,\n");
        folder.merge(2, "id,op\n07,\n", "--types id=int");
        folder.merge(3, "id,op\n007,\n", "--allow respelled-keys");
        folder.merge(4, "id,op\n007,D\n");
        assertThat(folder.mergeFails(2, 5, "id,op\n7,\n", "--types id=int")).contains("id=007");
    }

    @Test
    void wrongTypesAreRefused() {
        for (String types : List.of(
                "v=float", "v=decimal(39,0)", "v=decimal(1,2)", "v", "v=int,V=date", "w=int", "link_end_date=date")) {
            assertThat(folder.mergeFails(2, 1, "id,v\n1,1\n", "--types", types)).contains("types");
        }
        for (String setting : List.of(
                "--types v=int",
                "--table-null NULL",
                "--input-decimal ,",
                "--input jdbc:x:y",
                "--input-password hunter2")) {
            assertThat(folder.fails(2, "log --engine spark", setting))
                    .contains("On Spark")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void ddlFollowsTheTypesForHiveText() {
        folder.configure(
                "table-format = 'hive'",
                "input-format = 'csv'",
                "table-columns = 'id,v,link_start_date,link_end_date'");
        folder.merge(1, "id,v\n1,Y\n");
        Folder.Result ddl = folder.attempt("ddl --types id=int,v=boolean");
        assertThat(ddl.out()).contains("`id` BIGINT", "`v` BOOLEAN", "`link_end_date` STRING");
        assertThat(ddl.err()).contains("t.csv:1: v is not in the one spelling").doesNotContain(": id");
    }

    @Test
    void tableNullTellsNullFromEmpty() {
        folder.configure("table-null = '\\N'", "open-end = ''", "new-columns = 'add'");
        folder.merge(1, "id,v\n1,\n2,\"\"\n");
        assertThat(folder.merge(2, "id|!v|!w\n1|!\"\"|!\n2|!\"\"|!\n", "--input-delimiter |!"))
                .contains("1 changed");
        assertThat(folder.rows()).containsExactly("1,\\N,1,1,\\N", "2,,1,\\N,\\N", "1,,2,\\N,\\N");
        assertThat(folder.run("asof")).isEqualTo("id,v,w\n2,\"\",\n1,\"\",\n");
        assertThat(folder.mergeFails(3, 3, "id,v,w\n1,\\N,\n")).contains("in.csv:2", "table-null", "input-null");
        assertThat(folder.fails(2, "log --table-null NULL")).contains("fixed it");
        for (String name : List.of("out.parquet", "out.jsonl", "out.csv")) {
            folder.run("asof --output", name);
            assertThat(folder.run("merge --mode snapshot --dry-run --date", day(3), "--input", name))
                    .contains("2 unchanged");
        }
        folder.run("verify");
    }

    @Test
    void aTableMovesWithItsOwnSpellingAndItsOwnNull() {
        folder.configure("table-null = '\\N'", "input-decimal = ','");
        folder.merge(1, "id;v;w\n1;n/a;\"\"\n");
        folder.merge(2, "id;v;w\n1;1,500;\n", "--types v=decimal(10,3)");
        folder.run("init --source t.csv --table same.csv --types v=decimal(10,3)");
        assertThat(folder.read("same.csv")).isEqualTo(folder.table());
        folder.run("init --source t.csv --table other.csv --table-null NULL");
        assertThat(folder.read("other.csv")).contains("\n1,n/a,,", "\n1,1.500,NULL,");
    }

    @Test
    void aTypedKeyIsAskedForAndErasedByValueOnceTheStoredOnesHaveItsSpelling() {
        folder.merge(1, "id\n007\n7\n");
        folder.configure("types = 'id=int'");
        folder.run("erase 007 --force");
        assertThat(folder.mergeFails(3, 2, "id\n008\n007\n")).contains("lost-erasures");
        assertThat(folder.merge(2, "id\n008\n007\n", "--force")).contains("1 added, 0 changed, 0 deleted, 0 unchanged");
        assertThat(folder.run("history 008")).contains("\n8,");
        folder.run("erase 008 --force");
        folder.merge(3, "id\n8.0\n");
        assertThat(folder.rows()).containsExactly("7,1,-");
    }

    @Test
    void aTypeThatWouldReadAStoredPointAsThousandsNeedsTheTableRespelled() {
        folder.configure("input-decimal = ','").merge(1, "id;v\n1;1,5\n", "--types v=decimal(10,3)");
        String wider = "--types v=decimal(12,4)";

        assertThat(folder.mergeFails(2, 2, "id;v\n1;1500\n", wider)).contains("1.500", "init --source");
        folder.fails(2, "asof --output o.parquet", wider);
        folder.fails(2, "init --source t.csv --table u.csv", wider);
        assertThat(folder.merge(2, "id;v\n1;1,5\n", "--types v=decimal(12,3)")).contains("1 unchanged");
        folder.run("init --source t.csv --table u.csv --input-decimal .", wider);
        assertThat(folder.merge(3, "id;v\n1;1500\n", "--table u.csv", wider)).contains("1 changed");
        assertThat(folder.read("u.csv")).contains("1,1.5000,", "1,1500.0000,");
    }

    @Test
    void anImportReadsValuesThatWereStoredWithTheDecimalComma() {
        folder.configure("input-decimal = ','").merge(1, "id;v\n1;1,500\n");
        folder.run("init --source t.csv --table u.csv --types v=decimal(10,2)");
        assertThat(folder.read("u.csv")).contains("\n1,1.50,");
    }

    @Test
    void aMarkerWithATypeDeletesByValue() {
        folder.configure("delete-when = 'del=true'", "types = ['del=boolean']");
        folder.merge(1, "id,v,del\n1,a,N\n2,a,\n3,a,0\n");
        assertThat(folder.merge(2, "id,v,del\n1,a,t\n2,a,1\n3,a,no\n", "--force"))
                .contains("2 deleted, 1 unchanged");
        assertThat(folder.mergeFails(3, 3, "id,v,del\n3,a,banana\n")).contains("in.csv:2", "boolean");
    }

    @Test
    void aDateThatASpreadsheetTurnedRoundIsAGuard() {
        folder.merge(1, "id,v\n1,2020-01-05\n2,2020-01-05\n3,2020-01-05\n");
        assertThat(folder.mergeFails(3, 2, "id,v\n1,1/5/2020\n2,05.01.2020\n3,1/6/2020\n"))
                .contains("2 of 3 changes", "types = [\"v=date\"]", "input-date-format");
    }

    @Test
    void aStoredPointIsNeverReadAsThousandsByARoundaboutWay() {
        folder.configure("input-decimal = ','").merge(1, "id;v\n1;1,5\n2;1,234\n", "--types v=decimal(10,3)");
        folder.merge(2, "id;v\n3;1\n");
        String night = "id;v\n1;1500\n2;1234\n";

        assertThat(folder.mergeFails(2, 3, night, "--types v=double")).contains("1.500");
        folder.run("init --source t.csv --table u.csv --input-decimal . --types v=decimal(10,2)");
        assertThat(folder.mergeFails(2, 3, night, "--table u.csv --types v=decimal(10,2)"))
                .contains("1.500");
    }
}
