package zipper.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Where the files lie that a ledger names. What is staged here appears with the next commit, or not at all. */
public interface LedgerFiles {

    /** For a message. The empty name gives the place of them all. */
    String locate(String name);

    /** Null if there is no such file. */
    @Nullable
    InputStream open(String name) throws IOException;

    default byte @Nullable [] read(String name) throws IOException {
        try (InputStream in = open(name)) {
            return in == null ? null : in.readAllBytes();
        }
    }

    void stage(String name, IOConsumer<OutputStream> content) throws IOException;

    /** It may have other names than a ledger's. */
    Set<String> list() throws IOException;

    void delete(String name) throws IOException;
}
