package zipper.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static zipper.Folder.day;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import zipper.Folder;
import zipper.diagnostics.Progress;
import zipper.files.FileEngine;
import zipper.history.RollbackRule;
import zipper.history.Ticks;
import zipper.ledger.Generation;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.State;
import zipper.machine.Host;
import zipper.settings.RawSettings;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.SettingsFile;

/** A commit refuses what an engine with a fault would stage. */
class CommitProofTest {
    @TempDir
    Path path;

    static Stream<Staged.Applied> faults() {
        String open = "dt=9999-12-31/part-00000.csv";
        return Stream.of(
                new Staged.Applied(1, -1, Set.of()),
                new Staged.Applied(0, -1, Set.of(open)),
                new Staged.Applied(1, 0, Set.of(open)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void nothingIsPublishedUnlessTheEditsAreThoseThatWerePlanned(Staged.Applied applied) throws IOException {
        Folder folder = new Folder(path).configure("table = 'dim'", "partition-column = 'dt'");
        folder.merge(1, "id\n1\n");
        folder.merge(2, "id\n2\n");
        Map<String, String> before = folder.files();
        RawSettings given = new RawSettings(Map.of(), Setting.Need.NIGHTLY_INPUT);
        SettingsFile.read(path.resolve("zipper.toml"), given);
        Settings settings = Settings.from(given);
        Access access = new Access(Duration.ZERO, false, false, false, 0);
        LockedTable table =
                new FileEngine(settings, new Host(InputStream.nullInputStream(), Progress.NONE)).lock(access);

        try (Committer committer = new Committer(table, settings, access)) {
            Staged right = table.stage(new RollbackRule(Ticks.parse(day(1))));
            Staged faulty = new Staged(right.contents(), true, right.layout(), right.tally(), applied, () -> 0, null);
            State state = table.ledger().state();
            Ledger next =
                    table.ledger().changed(Generation.of(state), Generation.of(WritingCommands.after(state, faulty)));
            assertThatThrownBy(() -> committer.commit(next, faulty, Journal.Line.of("rollback", "", "")))
                    .hasMessageContaining("nothing is published");
        }
        assertThat(folder.files()).isEqualTo(before);
    }
}
