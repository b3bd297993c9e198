package zipper.files.store;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Log;
import zipper.machine.Permissions;

/** Keeps a ledger's folder, and each new file, as open as the table. */
final class LedgerAccess {
    private final Path table;
    private final Path folder;
    private @Nullable Permissions permissions;

    LedgerAccess(Path table, Path folder) {
        this.table = table;
        this.folder = folder;
    }

    /** Only a file's owner can change who may use it, so in a shared folder this is done by whoever can. */
    void follow(IOSupplier<Optional<Path>> models) throws IOException {
        Optional<Path> model = permissions == null ? models.get() : Optional.empty();
        if (model.isPresent()) {
            permissions = Permissions.of(model.get());
            try {
                permissions.giveToLedger(folder, folder.resolve("lock"), table);
            } catch (FileSystemException notTheOwner) {
                Log.detail("the ledger keeps its permissions: " + notTheOwner.getMessage());
            }
        }
    }

    /** The model may be a part that the last commit replaced. */
    void forgetLostModel() {
        permissions = permissions != null && Files.exists(permissions.model()) ? permissions : null;
    }

    /** With no table, as after the first load is undone, a new file is like the last ledger. */
    void giveTo(Path file) throws IOException {
        if (permissions != null) {
            permissions.giveTo(file);
        } else if (Files.exists(folder.resolve("ledger.json"))) {
            Permissions.of(folder.resolve("ledger.json")).giveTo(file);
        }
    }
}
