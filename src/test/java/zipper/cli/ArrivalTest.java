package zipper.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import zipper.Folder;

/** Which files make a night, and whether they are all there. */
class ArrivalTest extends FolderCase {
    /** Snappy and Zstandard come from the native libraries that Hadoop and Spark write them with. */
    private static byte[] packed(String suffix, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out =
                switch (suffix) {
                    case "gz" -> new GZIPOutputStream(bytes);
                    case "deflate" -> new DeflaterOutputStream(bytes);
                    case "bz2" -> new BZip2CompressorOutputStream(bytes);
                    case "xz" -> new XZOutputStream(bytes, new LZMA2Options(0));
                    case "zst" -> new com.github.luben.zstd.ZstdOutputStream(bytes);
                    default -> {
                        var codec = new org.apache.hadoop.io.compress.SnappyCodec();
                        codec.setConf(new Configuration(false));
                        yield codec.createOutputStream(bytes);
                    }
                }) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] zip(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(0);
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
                zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private void assertCannotBeUnpacked(String name, byte[] bytes) {
        assertThat(folder.fails(3, "merge --date 2020-01-09 --input", folder.write(name, bytes)))
                .as("%d bytes", bytes.length)
                .contains(name, "cannot be unpacked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "deflate", "bz2", "xz", "zst", "snappy"})
    void isUnpackedToItsLastMemberOrRefused(String suffix) throws IOException {
        byte[] first = packed(suffix, "id,v\n1,a\n");
        byte[] both = ArrayUtils.addAll(first, packed(suffix, "2,b\n"));
        for (int length = 1; length < both.length; length++) {
            if (length != first.length) {
                assertCannotBeUnpacked("in." + suffix, Arrays.copyOf(both, length));
            }
        }
        for (String junk : List.of("\n", "3,c", "3,c\n", "3,c\n4,d\n5,e\n6,f\n")) {
            assertCannotBeUnpacked("in." + suffix, ArrayUtils.addAll(both, junk.getBytes(UTF_8)));
        }
        String many =
                IntStream.range(3, 60_000).mapToObj(key -> key + ",value\n").collect(Collectors.joining());
        assertThat(folder.run(
                        "merge --date 2020-01-01 --input",
                        folder.write("in." + suffix, ArrayUtils.addAll(both, packed(suffix, many)))))
                .contains("59999 added");
    }

    @Test
    void anArchivesMembersAreParts() throws IOException {
        byte[] archive = zip(
                "d/10.csv",
                "id,v\n1,last\n",
                "d/9.csv",
                "v,id\nfirst,1\n",
                "__MACOSX/d/._9.csv",
                "junk",
                "d/_SUCCESS",
                "");
        folder.run("merge --date 2020-01-01 --duplicates last --input", folder.write("in.zip", archive));
        assertThat(folder.rows()).containsExactly("last,1,1,-");
        assertThat(folder.fails(3, "merge --date 2020-01-02 --input in.zip"))
                .contains("in.zip/d/10.csv:2", "in.zip/d/9.csv:2");
        assertCannotBeUnpacked("in.zip", Arrays.copyOf(archive, archive.length - 1));
        assertCannotBeUnpacked("in.zip", ArrayUtils.add(archive, (byte) '\n'));
        assertCannotBeUnpacked("in.zip", ArrayUtils.addAll(archive, archive));
        assertCannotBeUnpacked(
                "in.zip",
                new String(archive, ISO_8859_1).replace("last", "lost").getBytes(ISO_8859_1));
    }

    @Test
    void aPatternsMatchesArePartsInTheOrderOfTheirNumbers() {
        folder.configure(
                "input = 'in/*{date:yyyyMMdd}_*'",
                "duplicates = 'last'",
                "ready-file = 'in/{date:yyyyMMdd}_ok'",
                "rejects = 'in/{date:yyyyMMdd}_bad'");
        Map.of(
                        "u2_20200101_copy_9",
                        "1,early",
                        "u2_20200101_copy_10",
                        "1,late",
                        "u20200102_031500/part",
                        "2,b",
                        "u20200103_1",
                        "3,c",
                        "u20200104_1",
                        "4,d")
                .forEach((name, row) -> folder.write("in/" + name, "id,v\n" + row));
        Stream.of("20200101_ok", "20200101_bad", ".u20200101_1.crc", "20200102_ok", "20200104_ok")
                .forEach(name -> folder.write("in/" + name, "junk"));
        assertThat(folder.warnings("backfill")).contains("2020-01-03", "ready-file");
        assertThat(folder.rows()).containsExactly("1,late,1,-", "2,b,2,-");
        assertThat(folder.fails(4, "merge --date", day(3))).contains("20200103_ok");
        folder.fails(4, "backfill --from", day(3));
        folder.fails(4, "merge --input in/x? --date", day(4));
        folder.write("in/u*", "id,v\n5,e\n");
        assertThat(folder.run("merge --input in/u* --date", day(4)))
                .as("a path that exists is no pattern")
                .contains("1 added, 0 changed, 0 deleted, 0 unchanged");
    }

    @Test
    void aBackfillOfAPeriodNeedsAnInputOrALoadInIt() {
        folder.configure("input = 'in/{date}.csv'").merge(1, "id,v\n1,a\n");
        folder.run("backfill --to", day(1));
        folder.fails(4, "backfill --from", day(2));
        assertThat(folder.fails(4, "backfill --to today")).contains("nothing matches");
        folder.fails(4, "backfill --from", day(1));
    }

    @Test
    void whatIsStillBeingWrittenIsNotThereYet() {
        folder.write("in/a.csv", "id,v\n1,a\n");
        folder.write("in/b.csv._COPYING_", "id,v\n2,");
        for (String input : List.of("in", "in/*.csv")) {
            assertThat(folder.fails(4, "merge --date 2020-01-01 --input", input))
                    .contains("b.csv._COPYING_");
        }
        folder.run("merge --date 2020-01-01 --input in/a*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,v\n1,a\n", "id,v\n1,a\n2,\"b", "id,v\n1,a\n2,b\n3,c\n"})
    void aFileThatChangesWhileTheInputIsReadIsNotThereYet(String changed) throws Exception {
        Path pipe = folder.write("in/b", "id,v\n1,a\n2,b\n").resolveSibling("a");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            // Opening waits for the reader, which has listed the parts by then.
            try (OutputStream out = Files.newOutputStream(pipe)) {
                folder.write("in/b", changed);
                out.write("id,v\n".getBytes(UTF_8));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        Folder.Result result = folder.attempt("merge --date 2020-01-01 --input in");
        writer.get();
        assertThat(result.code()).isEqualTo(4);
        assertThat(result.err()).contains("changed while it was read");
        assertThat(folder.table()).isNull();
    }

    @Test
    void aLoopOfLinksIsNamed() throws IOException {
        folder.write("in/sub/a.csv", "id,v\n1,a\n");
        Files.createSymbolicLink(path.resolve("in/sub/up"), Path.of(".."));
        Files.createSymbolicLink(path.resolve("self"), Path.of("self"));
        assertThat(folder.fails(3, "merge --date 2020-01-01 --input in"))
                .contains("in/sub/up is a symbolic link", "loop");
        assertThat(folder.fails(3, "merge --date 2020-01-01 --input self")).contains("loop");
        assertThat(folder.fails(2, "log --table self")).contains("loop");
    }

    @Test
    void aBackfillStopsAtADayThatIsStillBeingCopied() {
        for (String name : List.of("01.csv", "02.csv._COPYING_", "03.csv")) {
            folder.write("in/2020-01-" + name, "id,v\n1," + name + "\n");
        }
        assertThat(folder.attempt("backfill --input in/{date}.csv").code()).isEqualTo(4);
        assertThat(folder.rows()).containsExactly("1,01.csv,1,-");
    }

    @Test
    void aZipsMembersShowThatItIsJsonAndATarIsNamed() throws IOException {
        folder.run("merge --date 2020-01-01 --input", folder.write("in.zip", zip("d.jsonl", "{\"id\":1,\"v\":\"a\"}")));
        assertThat(folder.rows()).containsExactly("1,a,1,-");
        folder.write("in.tar", "a.csv" + "\0".repeat(252) + "ustar  \0" + "\0".repeat(247) + "1,b\n");
        assertThat(folder.fails(3, "merge --date 2020-01-02 --input in.tar")).contains("tar archive");
    }

    @Test
    void subfoldersAreColumnsButForThoseThatTheInputNames() {
        folder.configure("input = 'in/dt={date}'", "key = ['region', 'id']");
        folder.write("in/dt=2020-01-01/region=eu/tier=a%2Fb/part.csv", "id,v,\n1,a,\n");
        folder.write("in/dt=2020-01-01/region=us/tier=__HIVE_DEFAULT_PARTITION__/part.csv", "v,id\nb,1\n");
        folder.run("backfill");
        assertThat(folder.run("asof")).isEqualTo("id,v,region,tier\n1,a,eu,a/b\n1,b,us,\n");

        folder.write("in/dt=2020-01-02/region=eu/tier=x/part.txt", "1\001c\n");
        folder.run("backfill --input-format hive");
        folder.write("by-region/region=eu/dt=2020-01-03/tier=y/part.jsonl", "{\"id\": 1, \"v\": \"c\"}");
        folder.write("by-region/region=eu/dt=2020-01-04/part.csv", "id,v,tier,region\n1,d,z,eu\n");
        folder.run("backfill --input by-region/region=*/dt={date}");
        assertThat(folder.run("history eu 1 --columns v,tier")).isEqualTo("v,tier\na,a/b\nc,x\nc,y\nd,z\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"_temporary/0/p1.csv", "sub/_temporary/p1.csv", "p1.csv.part", "p1.csv.TMP", "p1.csv.crdownload"
            })
    void aFolderThatIsStillBeingWrittenIsNotThere(String unfinished) {
        folder.write("night/p0.csv", "id,v\n1,a\n");
        folder.write("night/" + unfinished, "id,v\n2,a\n");
        assertThat(folder.fails(4, "merge --date 2020-01-01 --input night")).contains("still");
        if (!unfinished.startsWith("sub")) {
            folder.fails(4, "merge --date 2020-01-01 --input night/*.csv");
        }
        folder.write("night/_SUCCESS", "");
        assertThat(folder.attempt("merge --date 2020-01-01 --input night").code())
                .isEqualTo(unfinished.contains("_temporary") ? 0 : 4);
    }

    @Test
    void aNameThatIsAskedForIsReadWhateverItEndsIn() {
        folder.write("a.tmp", "id,v\n1,a\n");
        folder.write("b.bak", "id,v\n2,a\n");
        folder.run("merge --date 2020-01-01 --input a.tmp");
        folder.run("merge --date 2020-01-02 --input *.bak");
        folder.write("c.csv", "");
        folder.write("c.csv.part", "id,v\n3");
        folder.fails(4, "merge --date 2020-01-03 --input c.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {".bak", ".old", "~"})
    void aBackupAmongThePartsIsAGuard(String suffix) {
        folder.write("night/p.csv", "id,v\n1,new\n");
        folder.write("night/p.csv" + suffix, "id,v\n1,old\n");
        assertThat(folder.fails(3, "merge --date 2020-01-01 --input night"))
                .contains("also on", "guard backup-part", "p.csv" + suffix);
        folder.write("night/p.csv" + suffix, "id,v\n2,old\n");
        folder.fails(3, "merge --date 2020-01-01 --input night");
        assertThat(folder.run("merge --date 2020-01-01 --input night/*.csv")).contains("1 added");
    }
}
