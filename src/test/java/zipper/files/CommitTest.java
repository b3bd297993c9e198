package zipper.files;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.HEADER;
import static zipper.Folder.day;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import zipper.Folder;
import zipper.ledger.SealedLoadsTest;
import zipper.suite.CommitFaults;
import zipper.suite.Design;
import zipper.suite.Fixture;
import zipper.suite.Rows;

/** The commit of a table in files. */
class CommitTest {
    private static final String FAULTY = HEADER + "1,a,2020-01-01,9999-12-31\n1,b,2020-01-02,9999-12-31\n";

    @TempDir
    Path root;

    private int folders;

    private Folder prepared(Consumer<Folder> preparation) {
        Folder folder = new Folder(root.resolve("" + folders++)).configure("input = 'night.csv'");
        folder.write("night.csv", "id,v\n1,2020-01-01\n3,2020-01-02\n");
        preparation.accept(folder);
        folder.write(".t.csv.crc", "Hadoop's");
        return folder;
    }

    @Test
    void sealingLoadsAndDeletingHadoopsChecksumAreAllOrNothing() {
        Folder folder = new Folder(root);
        Fixture fixture = new TextFixture(false);
        fixture.create(folder, Design.plain(0));
        fixture.fill(Rows.ofCsv(SealedLoadsTest.tableOfDays(130)));
        fixture.offer(folder, Rows.ofCsv("id,v\n1,a\n"), "2020-06-01");
        folder.write(".t.crc", "Hadoop's");
        CommitFaults faults = new CommitFaults(folder, fixture, "merge --date 2020-06-01");
        faults.failOnce();
        faults.crashTwice();
    }

    @Test
    void everythingIsOnDiskBeforeWhatDependsOnIt() {
        Folder folder = prepared(any -> any.merge(1, "id,v\n1,a\n"));
        List<String> steps = new ArrayList<>();
        folder.watcher = (operation, name) -> steps.add(operation + " "
                + (name.equals(folder.path.toString())
                        ? "."
                        : name.replaceFirst(".*/staging/.*", "staged").replaceFirst(".*/", "")));
        folder.run("merge --date", day(2));
        assertThat(steps)
                .containsSubsequence(
                        "force staged",
                        "force staged",
                        "force staged",
                        "rename keys-2020-01-02-2",
                        "force .t.csv.zipper",
                        "rename pending.json",
                        "force .t.csv.zipper",
                        "delete .t.csv.crc",
                        "rename t.csv",
                        "force .",
                        "rename ledger.json");
    }

    @Test
    void aBackfillGoesOnWhenOnlyTheTidyingFails() {
        Folder folder = prepared(any -> {});
        IntStream.rangeClosed(1, 3).forEach(day -> folder.write(day(day) + ".csv", "id,v\n1," + day + "\n"));
        AtomicBoolean failed = new AtomicBoolean();
        folder.watcher = (operation, path) -> {
            if (path.endsWith("ledger.json") && !failed.getAndSet(true)) {
                throw new IOException("Input/output error");
            }
        };
        assertThat(folder.attempt("backfill --input {date}.csv").err()).contains("the change is committed");
        assertThat(folder.rows()).containsExactly("1,1,1,1", "1,2,2,2", "1,3,3,-");
        folder.run("verify");
    }

    @Test
    void aWriteByAnotherProgramDuringTheRunIsNotOverwritten() {
        Folder folder = prepared(any -> any.merge(1, "id,v\n1,a\n"));
        folder.watcher = (operation, path) -> {
            if (operation.equals("force") && path.contains("staging")) {
                folder.write("t.csv", FAULTY);
            }
        };
        assertThat(folder.attempt("merge --date", day(2)).code()).isEqualTo(5);
        assertThat(folder.table()).isEqualTo(FAULTY);
    }

    @Test
    void ofTwoRunsWhoseLockWasDeletedAtAnyStepTheTableShowsThoseThatSucceeded() {
        for (int nth = 1; ; nth++) {
            Folder first = prepared(any -> any.merge(1, "id,v\n1,a\n"));
            first.write("other.csv", "id,v\n9,z\n");
            AtomicInteger countdown = new AtomicInteger(nth);
            AtomicInteger second = new AtomicInteger(-1);
            first.watcher = (operation, path) -> {
                if (countdown.decrementAndGet() == 0) {
                    Files.delete(first.path.resolve(".t.csv.zipper/lock"));
                    second.set(new Folder(first.path)
                            .attempt("merge --input other.csv --date", day(2))
                            .code());
                }
            };
            int code = first.attempt("merge --date", day(2)).code();
            if (second.get() < 0) {
                return;
            }
            first.watcher = (operation, path) -> {};
            assertThat(List.of(code, second.get())).as("operation %d", nth).containsOnlyOnce(0);
            assertThat(first.table().contains("9,z")).isEqualTo(code != 0);
            first.run("verify");
            first.run("revert --date", day(2));
            assertThat(first.rows()).containsExactly("1,a,1,-");
        }
    }

    @Test
    void readersSeeOneWholeStateAtEveryStepOfAMerge() {
        Folder folder = prepared(any -> any.merge(1, "id,v\n1,a\n"));
        Folder other = new Folder(folder.path);
        Set<String> states = new LinkedHashSet<>();
        folder.watcher = (operation, path) -> {
            other.run("verify");
            states.add(other.run("history").lines().count() + " "
                    + other.run("log").lines().count());
            assertThat(other.attempt("undo").code()).isEqualTo(6);
        };
        folder.run("merge --date", day(2));
        assertThat(states).containsExactly("2 2", "4 3");
    }

    @Test
    void modeAndSymlinkSurviveAndTheLedgerIsNoMoreReadable() throws IOException {
        Folder folder = prepared(any -> any.merge(1, "id,v\n1,a\n"));
        Files.setPosixFilePermissions(folder.path.resolve("t.csv"), PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.path.resolve("link.csv"), Path.of("t.csv"));
        folder.merge(2, "id,v\n1,b\n", "--table link.csv");
        folder.run("undo");
        assertThat(link).isSymbolicLink();
        try (Stream<Path> ledger = Files.walk(folder.path.resolve(".t.csv.zipper"))) {
            for (Path file : Stream.concat(ledger, Stream.of(link)).toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo(Files.isDirectory(file) ? "rwxr-x---" : "rw-r-----");
            }
        }
    }
}
