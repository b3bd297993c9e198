package zipper.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;

/**
 * Holds the tuned night to the rule. One table is cut into tiny chunks, so it has an index and is edited on bytes. Its twin
 * has neither: it is too small for an index, and its latest-by, which is the same in every row, sends each key to the rule.
 */
class PlainNightTest {
    private static final List<String> KEYS = List.of("1", "2", "3", "4", "5", "6", "07", "7", "a", "A", "x,y", "键");

    /** The last few are values that some tables cannot hold. */
    private static final List<String> VALUES = List.of(
            "a",
            "b",
            "",
            " a",
            "a ",
            "1",
            "1.0",
            "1.50",
            "2020-01-02",
            "2020/1/2",
            "2020-02-01",
            "true",
            "x,y",
            "say \"hi\"",
            "支付",
            "123456789012345678",
            "1.23457E+17",
            "longer than sixteen bytes",
            "x;y",
            "two\nlines",
            "\\N",
            "NULL",
            "\ufeffa");

    private static final int AWKWARD = 5;

    private static final List<String> OPTIONS = List.of(
            "table-null = 'NULL'",
            "table-delimiter = ';'",
            "status-column = 'state'",
            "open-end = ''",
            "end-bound = 'exclusive'",
            "untracked = ['w']",
            "unchanged = 'version'",
            "types = ['n=decimal(5,2)']",
            "max-change = '60%'");

    static IntStream seeds() {
        return IntStream.range(0, 32);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theTunedNightDoesWhatTheRuleDoes(int seed, @TempDir Path path) throws IOException {
        Random random = new Random(seed * 7919L);
        List<String> settings = settings(seed, random);
        Folder tuned = new Folder(Files.createDirectory(path.resolve("one"))).cramped();
        Folder general = new Folder(Files.createDirectory(path.resolve("two")));
        tuned.configure(String.join("\n", settings).lines().toArray(String[]::new));
        general.configure(String.join("\n", settings), "latest-by = ['k']");

        for (int night = 1; night <= 8; night++) {
            byte[] input = input(random, night % 3 != 0).getBytes(UTF_8);
            String mode = random.nextInt(6) == 0 ? "--mode snapshot" : "--mode increment";
            for (String force : List.of("--no-force", "--force")) {
                String result = merge(tuned, night, input, mode, force);
                assertThat(result).isEqualTo(merge(general, night, input, mode, force));
                assertThat(rows(tuned)).as("night %d: %s", night, result).isEqualTo(rows(general));
                if (result.startsWith("0")) {
                    break;
                }
                assertThat(result).startsWith("3");
            }
            if (night == 4 && seed % 4 == 0) {
                Stream.of(tuned, general).forEach(PlainNightTest::saveAsWindowsWould);
            }
        }
        assertThat(tuned.run("log").lines()).hasSizeGreaterThan(6);
        assertThatAScanGivesTheSameIndex(tuned);
    }

    private static List<String> settings(int seed, Random random) {
        List<String> settings = new ArrayList<>(List.of("table = 't'", "delete-when = 'op=D'"));
        boolean hive = seed % 4 == 3;
        OPTIONS.stream()
                .filter(option -> random.nextInt(3) == 0 && !(hive && option.matches("(table-null|status).*")))
                .forEach(settings::add);
        if (hive) {
            settings.add("table-format = 'hive'\ninput-format = 'csv'");
            settings.add("table-columns = ['v', 'id', 'link_start_date', 'w', 'link_end_date', 'n', 'k']");
        }
        if (seed % 4 == 1 || seed % 8 == 3) {
            settings.add("partition-column = '" + (seed % 8 == 1 ? "link_end_date" : "dt") + "'");
        }
        return settings;
    }

    private static String input(Random random, boolean tame) {
        StringBuilder csv = new StringBuilder("id,k,n,op,w,v\n");
        for (String key : KEYS) {
            if (random.nextInt(4) > 0) {
                String number = List.of("1", "1.0", "2.5").get(random.nextInt(3));
                String operation = random.nextInt(12) == 0 ? "D" : "";
                csv.append(String.join(
                                ",", quoted(key), "0", number, operation, value(random, tame), value(random, tame)))
                        .append('\n');
            }
        }
        return random.nextInt(4) == 0 ? csv.substring(0, csv.length() - 1) : csv.toString();
    }

    private static String value(Random random, boolean tame) {
        int among = random.nextBoolean() ? 2 : tame || random.nextInt(3) > 0 ? VALUES.size() - AWKWARD : VALUES.size();
        return quoted(VALUES.get(random.nextInt(among)));
    }

    private static String quoted(String value) {
        return value.matches("(?s).*[,\"\n].*") ? '"' + value.replace("\"", "\"\"") + '"' : value;
    }

    private static String merge(Folder folder, int night, byte[] input, String... flags) {
        Folder.Result result = folder.attempt(folder.mergeOf(night, input, "--json", String.join(" ", flags)));
        return (result.code() + " " + result.out() + result.err())
                .replace(folder.path.toString(), "")
                .replaceAll("\"seconds\":[\\d.]+", "");
    }

    private static Map<String, String> rows(Folder folder) {
        Map<String, String> files = new TreeMap<>(folder.files());
        files.keySet().removeIf(name -> !name.equals("t") && !name.startsWith("t/"));
        return files;
    }

    /** With other line endings, and none at the end. */
    private static void saveAsWindowsWould(Folder folder) {
        folder.write("t", folder.read("t").replace("\n", "\r\n").replaceFirst("\r\n$", ""));
        folder.run("repair");
    }

    private static void assertThatAScanGivesTheSameIndex(Folder folder) throws IOException {
        Map<Path, byte[]> derived = new HashMap<>();
        for (Path index : OpenRowIndexTest.indexes(folder)) {
            derived.put(index, Files.readAllBytes(index));
            Files.delete(index);
        }
        folder.run("undo");
        folder.run("redo");
        for (Map.Entry<Path, byte[]> index : derived.entrySet()) {
            if (Files.exists(index.getKey())) {
                assertThat(index.getKey()).hasBinaryContent(index.getValue());
            }
        }
    }
}
