package zipper.ledger;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import zipper.diagnostics.Failure;

/** The ledger that counts for a table, with the files that it names. */
public final class StoredLedger {
    public final LedgerFiles files;
    public final LedgerReader reader;

    /** Where the ledger itself lies, for a message. */
    public final String place;

    private Ledger ledger = Ledger.NONE;
    private boolean lost;

    public StoredLedger(LedgerFiles files, String name) {
        this.files = files;
        this.reader = new LedgerReader(files.locate("").replaceFirst("/$", ""), files::read);
        this.place = files.locate(name);
    }

    /** {@code isLost} if there is none, but more files than a first run that was killed would leave. */
    public void use(Ledger counting, boolean isLost) {
        ledger = counting;
        lost = isLost;
    }

    /** {@link Ledger#NONE} if there is none. */
    public Ledger ledger() {
        return ledger;
    }

    public boolean isLost() {
        return lost;
    }

    /** Any file of that kind, whether a ledger names it or not. */
    public Optional<String> find(LedgerFile kind) throws IOException {
        return files.list().stream().filter(kind::matches).findFirst();
    }

    /** Throws if their file is lost. */
    public ErasedKeys erasedKeys() throws IOException {
        String name = ledger.permanent().erased();
        ErasedKeys keys = name.isEmpty() ? ErasedKeys.NONE : ErasedKeys.read(name, files.read(name));
        if (keys == null) {
            throw Failure.unsound(
                    files.locate(name) + " is missing or damaged; it keeps erased keys out.",
                    "Restore it from a backup. Or run `zipper repair`, which forgets those keys, and then erase them again.");
        }
        return keys;
    }

    public List<Journal.Line> changes() throws IOException {
        return reader.lines(ledger.permanent().journal());
    }
}
