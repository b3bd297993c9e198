package zipper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import zipper.cli.Main;
import zipper.cli.terminal.Environment;
import zipper.machine.Host;
import zipper.text.Chunk;

/** A working folder in which command lines run, inside the test's JVM. */
public final class Folder {
    public static final String OPEN = "9999-12-31";
    public static final String HEADER = "id,v,link_start_date,link_end_date\n";

    public record Result(int code, String out, String err) {}

    public final Path path;
    public final Map<String, String> variables = new HashMap<>();
    public Host.Watcher watcher = (operation, file) -> {};
    public InputStream stdin = InputStream.nullInputStream();
    public int chunkSize = Chunk.USUAL_SIZE;
    public int spoolMemory = 1 << 20;

    public Folder(Path path) {
        this.path = path;
    }

    /** The date of day {@code number} of 2020. */
    public static String day(int number) {
        return LocalDate.of(2019, 12, 31).plusDays(number).toString();
    }

    /** Sets the table {@code t.csv} with the key {@code id}, unless the lines set others. */
    public Folder configure(String... lines) {
        String toml = String.join("\n", lines) + "\n";
        for (String line : List.of("table = 't.csv'", "key = ['id']")) {
            toml += ("\n" + toml).contains("\n" + line.substring(0, line.indexOf('='))) ? "" : line + "\n";
        }
        write("zipper.toml", toml);
        return this;
    }

    /** So that even a few rows cross chunk boundaries, use every thread, and spill to disk. */
    public Folder cramped() {
        chunkSize = 7;
        spoolMemory = 64;
        return this;
    }

    public Folder copy(Path source) {
        try {
            FileUtils.copyDirectory(source.toFile(), path.toFile());
            return this;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Path write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    public Path write(String name, byte[] bytes) {
        try {
            Files.createDirectories(path.resolve(name).getParent());
            return Files.write(path.resolve(name), bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Null if there is no such file. */
    public String read(String name) {
        try {
            return Files.exists(path.resolve(name)) ? new String(Files.readAllBytes(path.resolve(name)), UTF_8) : null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public String table() {
        return read("t.csv");
    }

    /** Each file of a folder table that Hive would read, or that marks it as whole, with its content. */
    public NavigableMap<String, String> parts(String table) {
        NavigableMap<String, String> parts = new TreeMap<>();
        files().forEach((name, content) -> {
            if (name.startsWith(table + "/")) {
                parts.put(
                        brief(name.substring(table.length() + 1)),
                        brief(content).replace('\001', ','));
            }
        });
        return parts;
    }

    /** The table's lines after the header, with 2020-01-05 as 5 and the open end as a dash. */
    public List<String> rows() {
        return table().lines().skip(1).map(Folder::brief).toList();
    }

    public static String brief(String text) {
        return text.replace(OPEN, "-").replaceAll("2020-01-0?", "");
    }

    /** Every file but the input and the lock, with its content. */
    public Map<String, String> files() {
        try (Stream<Path> all = Files.walk(path)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> path.relativize(file).toString())
                    .filter(name -> !name.equals("in.csv") && !name.endsWith("/lock"))
                    .collect(Collectors.toMap(name -> name, this::read));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The name of every file and folder but the lock, in order. */
    public List<String> names() {
        try (Stream<Path> all = Files.walk(path)) {
            return all.map(file -> path.relativize(file).toString())
                    .filter(name -> !name.endsWith("/lock"))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns what puts every file and folder back as it is now, with its time. */
    public Runnable save() {
        Map<File, byte[]> contents = new TreeMap<>();
        Map<File, FileTime> times = new HashMap<>();
        Uncheck.run(() -> {
            try (Stream<Path> all = Files.walk(path)) {
                for (Path file : all.toList()) {
                    contents.put(file.toFile(), Files.isDirectory(file) ? null : Files.readAllBytes(file));
                    times.put(file.toFile(), Files.getLastModifiedTime(file));
                }
            }
        });
        return () -> Uncheck.run(() -> {
            FileUtils.cleanDirectory(path.toFile());
            for (Map.Entry<File, byte[]> saved : contents.entrySet()) {
                Path file = saved.getKey().toPath();
                Files.setLastModifiedTime(
                        saved.getValue() == null ? Files.createDirectories(file) : Files.write(file, saved.getValue()),
                        times.get(saved.getKey()));
            }
        });
    }

    /** Each argument that is not a {@link Path} is split at spaces. */
    public Result attempt(Object... args) {
        List<String> words = Stream.of(args)
                .flatMap(arg -> arg instanceof Path
                        ? Stream.of(arg.toString())
                        : Stream.of(arg.toString().split(" ", -1)))
                .toList();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        PrintStream err = new PrintStream(errors, true, UTF_8);
        PrintStream realErr = System.err;
        System.setErr(err);
        try {
            int code = Main.run(
                    words,
                    new Environment(
                            path,
                            out,
                            err,
                            variables,
                            progress -> new Host(watcher, stdin, progress, chunkSize, spoolMemory)));
            return new Result(code, out.toString(UTF_8), errors.toString(UTF_8));
        } finally {
            System.setErr(realErr);
        }
    }

    /** Must succeed; returns stdout. */
    public String run(Object... args) {
        Result result = attempt(args);
        assertThat(result.code())
                .as("%s: %s", Arrays.toString(args), result.err())
                .isZero();
        return result.out();
    }

    /** Must fail with this code and no stack trace, and change no file; returns stderr. */
    public String fails(int code, Object... args) {
        Map<String, String> before = files();
        Result result = attempt(args);
        assertThat(result.code())
                .as("%s: %s", Arrays.toString(args), result.err())
                .isEqualTo(code);
        assertThat(result.err()).doesNotContain("\tat ");
        assertThat(files()).isEqualTo(before);
        return result.err();
    }

    public String merge(int day, String input, String... flags) {
        return run(mergeOf(day, input.getBytes(UTF_8), flags));
    }

    public String mergeFails(int code, int day, String input, String... flags) {
        return fails(code, mergeOf(day, input.getBytes(UTF_8), flags));
    }

    /** Must succeed; returns stderr. */
    public String warnings(Object... args) {
        Result result = attempt(args);
        assertThat(result.code())
                .as("%s: %s", Arrays.toString(args), result.err())
                .isZero();
        return result.err();
    }

    public String mergeWarnings(int day, String input, String... flags) {
        return warnings(mergeOf(day, input.getBytes(UTF_8), flags));
    }

    /** Writes the input, and returns the arguments that merge it. */
    public Object[] mergeOf(int day, byte[] input, String... flags) {
        return Stream.concat(Stream.of("merge --date", day(day), "--input", write("in.csv", input)), Stream.of(flags))
                .toArray();
    }
}
