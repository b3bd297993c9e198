package zipper.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.brief;
import static zipper.Folder.day;
import static zipper.ParquetMr.int96;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.ParquetMr;
import zipper.Sql;

/** What Parquet can hold, and DuckDB would read wrongly or not at all. */
class ParquetLimitsTest extends FolderCase {
    private static final String MERGE = "merge --input in.parquet --date " + day(1);
    private static final String ZONED = "optional int64 t (TIMESTAMP(NANOS,true));";
    private static final String WHOLE = "input-query = 'FROM input'";

    private static String query(String sql) {
        return "input-query = '''" + sql + "\n'''";
    }

    private void writeWideDecimal(boolean nested) {
        String field = "optional binary d (DECIMAL(39,2));";
        ParquetMr.write(
                folder,
                "in.parquet",
                nested ? "optional group d { repeated group e { " + field + " } }" : field,
                1,
                (row, id) -> (nested ? row.addGroup("d").addGroup("e") : row)
                        .add(
                                "d",
                                Binary.fromConstantByteArray(
                                        BigInteger.valueOf(150).toByteArray())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWideDecimalRefusesTheLoadThatReadsIt(boolean nested) {
        writeWideDecimal(nested);
        for (String setting : List.of(
                "",
                WHOLE,
                query("SELECT id FROM input WHERE d::VARCHAR > '1'"),
                query("SELECT id FROM input a WHERE EXISTS (FROM input b WHERE a.d = b.d)"),
                query("SELECT id FROM input WHERE d IS NULL OR id = 1"),
                query("SELECT id FROM (SELECT DISTINCT * FROM input)"),
                query("SELECT id, md5(i::VARCHAR) v FROM input i"),
                "exclude = ['d']\nlatest-by = ['d']",
                "exclude = ['d']\nlatest-by = ['d']\n" + WHOLE)) {
            folder.configure(setting, "max-rejects = 5", "rejects = '{date}.bad'");
            assertThat(folder.fails(3, MERGE)).contains("in.parquet", "column d has decimals of 39 digits", "exclude");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exclude = ['d']",
                "rename = ['d=e']\nexclude = ['e']\n" + WHOLE,
                "exclude = ['d']\n" + WHOLE,
                "input-query = 'WITH a AS (FROM input) SELECT id FROM a'",
                "input-query = 'SELECT count(*) id FROM input'"
            })
    void aWideDecimalThatIsLeftOutDoesNoHarm(String setting) {
        writeWideDecimal(false);
        folder.configure(setting).run(MERGE);
        assertThat(folder.rows()).containsExactly("1,1,-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", WHOLE})
    void anInt96PastTheYear9999IsABadRow(String setting) {
        // The last is what Spark writes for the year 290000.
        List<NanoTime> times = List.of(
                int96("9999-12-31T23:59:59.999999"),
                int96("+10000-01-01T00:00"),
                int96("0001-01-01T00:00"),
                new NanoTime(-105_862_232, -32_509_551_616_000L));
        ParquetMr.write(folder, "in.parquet", "optional int96 t;", 4, (row, id) -> row.add("t", times.get(id - 1)));
        assertThat(folder.configure(setting).fails(3, MERGE))
                .contains("in.parquet:2: t has a time past the year 9999", "in.parquet:4:");
        folder.configure(setting, "max-rejects = 2", "rejects = '{date}.bad'").run(MERGE);
        assertThat(folder.rows())
                .containsExactly(brief("1,9999-12-31 23:59:59.999999,1,-"), "3,0001-01-01 00:00:00,1,-");
        assertThat(folder.read(day(1) + ".bad")).contains("in.parquet,2,", "in.parquet,4,");
    }

    @ParameterizedTest
    @EnumSource(ParquetProperties.WriterVersion.class)
    void nanosecondsAreKeptSoThatAChangeInThemCounts(ParquetProperties.WriterVersion version) {
        folder.configure("time-zone = 'Asia/Shanghai'");
        for (int night = 1; night <= 2; night++) {
            int last = night;
            ParquetMr.write(
                    folder,
                    "in.parquet",
                    ZONED + "optional int96 u;",
                    1000,
                    (row, id) -> {
                        switch (id) {
                            case 1 -> row.append("t", -1_010L).add("u", int96("1500-02-05T09:30:00.25"));
                            case 2 -> row.append("t", 1_500_000_000L).add("u", new NanoTime(2_440_588, -1));
                            case 3 -> row.append("t", Long.MAX_VALUE);
                            case 999 -> row.append("t", (long) last);
                            case 1000 -> row.add("u", int96("2021-02-05T23:59:59.99999900" + last));
                            default -> {}
                        }
                    },
                    options -> options.withWriterVersion(version)
                            .withRowGroupSize(1L)
                            .withCompressionCodec(CompressionCodecName.GZIP));
            assertThat(folder.run("merge --input in.parquet --date", day(night)))
                    .contains(night == 1 ? "1000 added" : "2 changed");
        }
        assertThat(folder.rows())
                .contains(
                        "1,1970-01-01 07:59:59.99999899,1500-02-05 09:30:00.25,1,-",
                        "2,1970-01-01 08:00:01.5,1969-12-31 23:59:59.999999999,1,-",
                        "3,infinity,,1,-",
                        "4,,,1,-",
                        "999,1970-01-01 08:00:00.000000002,,2,-",
                        "1000,,2021-02-05 23:59:59.999999002,2,-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", WHOLE})
    void microsecondsLoadAsTheyAre(String setting) {
        ParquetMr.write(
                folder,
                "in/1.parquet",
                ZONED + "optional int96 u;",
                1,
                (row, id) -> row.append("t", 1_000L).add("u", int96("2021-02-05T23:30:00.123456")));
        ParquetMr.write(folder, "in/2.parquet", ZONED + "optional int96 u;", 0, (row, id) -> {});
        folder.configure(setting, "time-zone = '+01:00'").run("merge --input in --date", day(1));
        assertThat(folder.rows()).containsExactly("1,1970-01-01 01:00:00.000001,2021-02-05 23:30:00.123456,1,-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", WHOLE})
    void aNestedTimeThatWouldBeLostIsABadRow(String setting) {
        ParquetMr.write(
                folder,
                "in.parquet",
                "optional group l (LIST) { repeated group list { optional group element { optional int32 n; optional int96 t; } } }"
                        + "optional group m (MAP) { repeated group key_value { required binary key (STRING); "
                        + ZONED.replace(" t ", " value ")
                        + " } } repeated int96 r; optional int64 c (TIME(NANOS,true));",
                7,
                (row, id) -> {
                    if (id > 1) {
                        Group list = row.addGroup("l");
                        list.addGroup("list");
                        list.addGroup("list")
                                .addGroup("element")
                                .add("t", int96(id == 3 ? "2021-02-05T00:00:00.000000001" : "2021-02-05T00:00"));
                        row.addGroup("m")
                                .addGroup("key_value")
                                .append("key", "k")
                                .add("value", id == 4 ? 1L : 1000L);
                        row.add("r", int96(id == 5 ? "+10000-01-01T00:00" : "2021-02-05T00:00"));
                        row.add("c", id == 6 ? 1L : 1000L);
                    }
                });
        folder.configure(setting, "time-zone = 'UTC'", "max-rejects = 4", "rejects = '{date}.bad'")
                .run(MERGE);
        assertThat(folder.rows()).extracting(row -> row.charAt(0)).containsExactly('1', '2', '7');
        assertThat(folder.read(day(1) + ".bad"))
                .containsPattern("(?s),3,\"?l has a time with nano.*,4,\"?m has.*,5,r has a time past.*,6,\"?c has");
    }

    @Test
    void aQueryMakesBadRowsOfTheNanosecondsThatItUses() {
        ParquetMr.write(folder, "in/1.parquet", ZONED, 1, (row, id) -> row.append("t", 0L));
        ParquetMr.write(folder, "in/2.parquet", ZONED, 2, (row, id) -> row.append("t", 999L + id));
        ParquetMr.write(folder, "in/3.parquet", ZONED, 1, (row, id) -> row.append("t", 2000L));
        String merge = "merge --time-zone UTC --duplicates last --input in --date " + day(1);
        assertThat(folder.configure(WHOLE).fails(3, merge)).contains("2.parquet:2: t has a time with nanoseconds");
        assertThat(folder.configure(query("SELECT id FROM input")).run(merge, "--dry-run"))
                .contains("2 added");
        folder.configure(WHOLE, "max-rejects = 1", "rejects = '{date}.bad'").run(merge);
        assertThat(folder.rows()).containsExactly("1,1970-01-01 00:00:00.000002,1,-");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPageThatFailsItsChecksumLoadsNothing(boolean inDictionary) throws IOException {
        Path file = ParquetMr.write(
                folder,
                "in.parquet",
                "optional group s { optional binary v (STRING); }",
                900,
                (row, id) -> row.addGroup("s").add("v", id == 850 ? "middle" : id % 2 == 0 ? "aaaa" : "zzzz"),
                options -> options.withDictionaryEncoding(inDictionary).withPageRowCountLimit(100));
        folder.run(MERGE, "--dry-run");
        folder.write(
                "in.parquet",
                Files.readString(file, ISO_8859_1).replace("middle", "muddle").getBytes(ISO_8859_1));
        for (String setting : List.of("", WHOLE)) {
            assertThat(folder.configure(setting).fails(3, MERGE))
                    .contains("in.parquet is damaged", "column s.v fails its checksum");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4", "LZO"})
    void aCodecThatDuckDbLacksIsNamed(CompressionCodec codec) throws IOException {
        byte[] bytes = Files.readAllBytes(Sql.parquet(folder, "in.parquet", "SELECT range id FROM range(9)"));
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().setCodec(codec);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(bytes, 0, start);
        Util.writeFileMetaData(footer, file);
        file.write(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(file.size() - start)
                .array());
        file.write(bytes, 0, 4);
        folder.write("in.parquet", file.toByteArray());
        for (String setting : List.of("", WHOLE)) {
            assertThat(folder.configure(setting).fails(3, MERGE))
                    .contains("in.parquet uses a feature", codec.name(), "snappy or zstd")
                    .doesNotContain("Fetch");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void encryptionIsNamed(boolean hasPlainFooter) {
        FileEncryptionProperties.Builder keys =
                FileEncryptionProperties.builder("sixteen letters.".getBytes(ISO_8859_1));
        ParquetMr.write(
                folder,
                "in.parquet",
                "",
                1,
                (row, id) -> {},
                options -> options.withEncryption((hasPlainFooter ? keys.withPlaintextFooter() : keys).build()));
        assertThat(folder.fails(3, MERGE))
                .contains("in.parquet uses a feature", "encrypted")
                .doesNotContain("Fetch");
    }

    @Test
    void aQueryCanLeaveAnEncryptedColumnOut() {
        byte[] key = "sixteen letters.".getBytes(ISO_8859_1);
        ColumnPath secret = ColumnPath.get("t");
        ParquetMr.write(
                folder,
                "in.parquet",
                "optional int96 t;",
                1,
                (row, id) -> row.add("t", int96("2021-02-05T00:00")),
                options -> options.withEncryption(FileEncryptionProperties.builder(key)
                        .withPlaintextFooter()
                        .withEncryptedColumns(Map.of(
                                secret,
                                ColumnEncryptionProperties.builder(secret).build()))
                        .build()));
        assertThat(folder.configure(WHOLE).fails(3, MERGE)).contains("encrypted columns");
        folder.configure(query("SELECT id FROM input")).run(MERGE);
        assertThat(folder.rows()).containsExactly("1,1,-");
    }

    /** DuckDB works on 2,048 rows at a time, and a value of more than 12 bytes takes extra room. */
    @Test
    @Tag("slow")
    void theWidestTableIsWrittenAndReadBack() throws IOException {
        try (Writer out = Files.newBufferedWriter(path.resolve("in.csv"))) {
            out.write(IntStream.range(1, 4096).mapToObj(i -> ",c" + i).collect(Collectors.joining("", "id", "\n")));
            for (int id = 0; id < 3000; id++) {
                out.write(id + (",a long value number " + id).repeat(4095) + "\n");
            }
        }
        folder.run("merge --input in.csv --date", day(1));
        folder.run("history --output out.parquet");
        folder.run("init --table copy.csv --source out.parquet");
        assertThat(Files.mismatch(path.resolve("copy.csv"), path.resolve("t.csv")))
                .isEqualTo(-1);
    }

    @Test
    void aNulInANameIsRefusedWhereDuckDbWouldMeetIt() {
        folder.merge(1, "id,a\0b\n1,x\n");
        assertThat(folder.fails(3, "asof --output out.parquet")).contains("NUL", "--columns");
        folder.run("asof --columns id --output out.parquet");
        assertThat(folder.configure(WHOLE).mergeFails(3, 2, "id,a\0b\n1,x\n")).contains("NUL", "input-query");
        ParquetMr.write(folder, "in.parquet", "optional int32 a\0b;", 1, (row, id) -> {});
        assertThat(folder.fails(3, "merge --input in.parquet --date", day(2))).contains("NUL", "input-query");
    }
}
