package zipper.files.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.ledger.LedgerFiles;
import zipper.machine.Disk;

/** The folder beside a table that holds its ledger's files. */
record LedgerFolder(Path path, Staging staging, Disk disk) implements LedgerFiles {

    @Override
    public String locate(String name) {
        return path + "/" + name;
    }

    @Override
    public @Nullable InputStream open(String name) throws IOException {
        StagedFile rehearsed = staging.rehearsed.get(name);
        try {
            return rehearsed == null
                    ? Files.newInputStream(path.resolve(name))
                    : rehearsed.source().read();
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    @Override
    public void stage(String name, IOConsumer<OutputStream> content) throws IOException {
        try (StagedFile file = staging.createOneOfMany()) {
            content.accept(file);
            staging.add(name, file);
            if (!staging.writes()) {
                staging.rehearsed.put(name, file);
            }
        }
    }

    @Override
    public Set<String> list() throws IOException {
        return new TreeSet<>(Disk.names(path));
    }

    @Override
    public void delete(String name) throws IOException {
        disk.delete(path.resolve(name));
    }
}
