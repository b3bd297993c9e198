package zipper.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sound packed file is read whole, or refused by the name of its format. */
class PackedInputTest extends FolderCase {
    private static final String MERGE = "merge --date 2020-01-01 --input";
    private static final String MANY =
            IntStream.range(3, 60_000).mapToObj(key -> key + ",value\n").collect(Collectors.joining());

    private static byte[] packed(IOFunction<OutputStream, OutputStream> codec, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = codec.apply(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] lz4(String writer, String text) throws IOException {
        Lz4Codec hadoop = new Lz4Codec();
        hadoop.setConf(new Configuration(false));
        return packed(writer.equals("hadoop") ? hadoop::createOutputStream : LZ4FrameOutputStream::new, text);
    }

    /** Each member has one row, whose key is the member's place. */
    private static byte[] zip(String... names) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            for (int i = 0; i < names.length; i++) {
                zip.putArchiveEntry(new ZipArchiveEntry(names[i]));
                zip.write((names[i].endsWith("/") ? "" : "id,v\n" + i + ",a\n").getBytes(UTF_8));
                zip.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private void assertRefusedAs(String format, String name, byte[] bytes) {
        assertThat(folder.fails(3, MERGE, folder.write(name, bytes)))
                .contains(name, format)
                .doesNotContain("input-encoding", "Fetch it again");
    }

    @Test
    void theDotsOfAPathHideNoMember() throws IOException {
        byte[] archive =
                zip("p.csv", "../in/p.csv", "./q.csv", "a/../../r.csv", "../.hidden", "../_logs/x", "..data/x");
        folder.run(MERGE, folder.write("in.zip", archive));
        assertThat(folder.rows()).containsExactlyInAnyOrder("0,a,1,-", "1,a,1,-", "2,a,1,-", "3,a,1,-");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p2.csv.part",
                "d/p2.TMP",
                "p2.crdownload",
                "p2._COPYING_",
                ".p2.tmp",
                "_temporary/0/p2",
                "../d/_temporary/p2",
                "d/_temporary/"
            })
    void anUnfinishedMemberMeansThatTheInputIsNotThere(String member) throws IOException {
        assertThat(folder.fails(4, MERGE, folder.write("in.zip", zip("p1.csv", member)), "--mode snapshot"))
                .contains("in.zip", member);
    }

    @Test
    void aFinishedExportMayHaveAnEmptyWorkingFolderAndSimilarNames() throws IOException {
        byte[] archive = zip("d/_SUCCESS", "d/_temporary/", "d/_temporary/0/", "d/a.part.csv", "not_temporary/b.csv");
        assertThat(folder.run(MERGE, folder.write("in.zip", archive))).contains("2 added");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hadoop", "frames"})
    void lz4IsReadToItsEndOrRefused(String writer) throws IOException {
        byte[] first = lz4(writer, "id,v\n1,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n");
        byte[] both = ArrayUtils.addAll(first, lz4(writer, "2,b\n"));
        for (int length = 1; length < both.length; length++) {
            if (length != first.length) {
                assertThat(folder.fails(3, MERGE, folder.write("in.lz4", Arrays.copyOf(both, length))))
                        .contains("cannot be unpacked");
            }
        }
        for (String junk : List.of("\n", "3,c", "3,c\n", "3,c\n4,d\n5,e\n6,f\n")) {
            assertThat(folder.fails(3, MERGE, folder.write("in.lz4", ArrayUtils.addAll(both, junk.getBytes(UTF_8)))))
                    .contains("cannot be unpacked");
        }
        byte[] all = ArrayUtils.addAll(ArrayUtils.addAll(both, lz4(writer, "")), lz4(writer, MANY));
        assertThat(folder.run(MERGE, folder.write("in.lz4", all))).contains("59999 added");
        folder.write("in.jsonl.lz4", lz4(writer, "{\"id\":1,\"v\":\"b\"}\n"));
        assertThat(folder.run("merge --date 2020-01-02 --input in.jsonl.lz4")).contains("1 changed");
    }

    @Test
    void anEmptyBlockDoesNotEndAnLz4Frame() throws IOException {
        // The frame's header, a packed block with no bytes, and the end mark.
        byte[] empty = HexFormat.of().parseHex("04224d18604082" + "0100000000" + "00000000");
        byte[] all = ArrayUtils.addAll(ArrayUtils.addAll(lz4("frames", "id,v\n1,a\n"), empty), lz4("frames", "2,b\n"));
        byte[] cut = ArrayUtils.addAll(lz4("frames", "id,v\n1,a\n"), Arrays.copyOf(empty, empty.length - 4));
        assertThat(folder.fails(3, MERGE, folder.write("in.lz4", cut))).contains("cut short");
        assertThat(folder.run(MERGE, folder.write("in.lz4", all))).contains("2 added");
    }

    @Test
    void whatZstandardFeatureIsMissingIsNamed() throws IOException {
        byte[] plain = packed(ZstdOutputStream::new, "id,v\n");
        byte[] wide = packed(out -> new ZstdOutputStream(out).setLong(27), MANY);
        assertRefusedAs("--long", "in.zst", wide);
        assertRefusedAs("--long", "in.zst", ArrayUtils.addAll(plain, wide));
        assertRefusedAs("--long=31", "in.zst", HexFormat.of().parseHex("28b52ffd00a829000069642c760a"));
        assertRefusedAs(
                "pzstd", "in.zst", ArrayUtils.addAll(HexFormat.of().parseHex("502a4d18040000000e000000"), plain));
        assertRefusedAs("dictionary", "in.zst", HexFormat.of().parseHex("28b52ffd21070529000069642c760a"));
    }

    @ParameterizedTest
    @CsvSource({
        "in.csv.lzo, 894c5a4f000d0a1a0a, LZO",
        "in.lzo_deflate, 00000009000000111a69642c76, LZO",
        "in.7z, 377abcaf271c0004, 7-Zip",
        "in.zip, 377abcaf271c0004, 7-Zip",
        "in.rar, 526172211a070100, RAR",
        "in.csv.Z, 1f9d9069c8b0, (.Z)",
        "in.gz, 1f9d9069c8b0, (.Z)",
        "in.csv.br, 0f048069642c760a312c610a03, Brotli",
        "in.csv.lzma, 5d0000800009000000000000000034, LZMA",
        "in.csv, 5d00008000ffffffffffffffff0034, LZMA",
        "in.csv.lz, 4c5a4950010c0034, lzip",
        "in.lz4, 02214c180a000000, legacy",
        "in.lz4, 4c5a34426c6f636b1609000000, lz4-java",
        "in.csv, 04224d186440a7, End its name in .lz4",
        "in.snappy, ff060000734e61507059, Snappy",
        "in.snappy, 82534e4150505900, Snappy",
        "in.zip.001, 504b03041400, split zip"
    })
    void anotherFormatIsNamed(String name, String start, String format) {
        assertRefusedAs(format, name, HexFormat.of().parseHex(start));
    }

    @Test
    void aWrongSuffixIsNoDamageAndTextMayHaveAnySuffix() throws IOException {
        assertRefusedAs("End its name in .gz", "in.zst", packed(GZIPOutputStream::new, "id,v\n"));
        assertThat(folder.run(MERGE, folder.write("clients.br", "id,v\r\n1,São\tPaulo\r\n")))
                .contains("1 added");
    }

    @ParameterizedTest
    @CsvSource({"14, LZMA", "93, ZSTD", "98, PPMD", "77, 77"})
    void aZipMethodThatIsNotReadIsNamed(int method, String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            ZipArchiveEntry member = new ZipArchiveEntry("p.csv");
            member.setMethod(method);
            member.setSize(9);
            member.setCompressedSize(9);
            member.setCrc(0);
            zip.addRawArchiveEntry(member, new ByteArrayInputStream(new byte[9]));
        }
        assertRefusedAs("method " + name, "in.zip", bytes.toByteArray());
    }

    @ParameterizedTest
    @EnumSource(names = {"Never", "Always"})
    void aSplitZipIsNamedUnlessItIsOnePiece(Zip64Mode mode) throws IOException {
        for (String name : List.of("split", "whole")) {
            try (ZipArchiveOutputStream zip =
                    new ZipArchiveOutputStream(path.resolve(name + ".zip"), name.equals("split") ? 1 << 16 : 1 << 24)) {
                zip.setUseZip64(mode);
                zip.putArchiveEntry(new ZipArchiveEntry("p.csv"));
                zip.write(("id,v\n" + MANY).getBytes(UTF_8));
                zip.closeArchiveEntry();
            }
        }
        for (String piece : List.of("split.z01", "split.z02", "split.zip")) {
            assertRefusedAs("split zip", piece, Files.readAllBytes(path.resolve(piece)));
        }
        assertThat(folder.run(MERGE, "whole.zip")).contains("59997 added");
    }
}
