package zipper.database;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Session;
import zipper.diagnostics.Failure;
import zipper.engine.Access;
import zipper.engine.Table;
import zipper.local.LocalEngine;
import zipper.local.LocalTable;
import zipper.machine.Host;
import zipper.machine.Permissions;
import zipper.settings.Database;
import zipper.settings.Settings;
import zipper.spill.Scratch;

/** Opens a table that is kept in a database. */
public record DatabaseEngine(Settings settings, Host host) implements LocalEngine {

    /** Working files go to the system's temporary folder, and none lasts. */
    Scratch scratch() {
        return new Scratch(List.of(), host.spoolMemory());
    }

    @Override
    public Table read() throws IOException {
        return open(null, session -> new DatabaseTable(session, settings, false, scratch()));
    }

    @Override
    public LocalTable lock(Access access) throws IOException {
        return open(access, session -> new LockedDatabaseTable(session, this, access));
    }

    private <T> T open(@Nullable Access access, IOFunction<Session, T> opening) throws IOException {
        Session session = new Session(settings, access, host.watcher());
        try {
            return opening.apply(session);
        } catch (IOException | RuntimeException failure) {
            session.close();
            throw failure;
        }
    }

    /** One that is empty does not count, since an import may fill it. */
    @Override
    public boolean hasTable() {
        try (DatabaseTable table = open(null, session -> new DatabaseTable(session, settings, false, scratch()))) {
            return table.exists()
                    && (table.ledger().contents().exists() || !table.rows().isEmpty());
        } catch (IOException | Failure reportedWhenItIsOpened) {
            return false;
        }
    }

    @Override
    public boolean owns(Path file) {
        return requireNonNull(settings.database()).isFile(file);
    }

    @Override
    public void limitAccess(Path file) throws IOException {
        Path own = Database.fileOf(requireNonNull(settings.database()).url());
        if (own != null && Files.exists(own)) {
            Permissions.of(own).limit(file, own);
        }
    }
}
