package zipper.ledger;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;

/** Reads a ledger of any format version, and the sealed loads that it names. */
public final class LedgerReader {
    private final String folder;
    private final IOFunction<String, byte @Nullable []> files;
    private final Map<String, LoadLog> sealed = new HashMap<>();
    private final LedgerFormat format = new LedgerFormat(this::unseal);

    /** {@code files} gives the bytes of a file in the ledger's folder, or null if there is none. */
    public LedgerReader(String folder, IOFunction<String, byte @Nullable []> files) {
        this.folder = folder;
        this.files = files;
    }

    /** {@code name} is the file's, for errors. */
    public Ledger read(byte[] bytes, String name) {
        Ledger ledger = asStored(bytes, name);
        return ledger.format() <= 2
                ? FormatTwo.upgrade(
                        ledger, Uncheck.get(() -> lines(ledger.permanent().journal(), lost -> {})))
                : ledger;
    }

    private Ledger asStored(byte[] bytes, String name) {
        return parse(
                bytes, name, "Or delete it and run `zipper repair`, which infers the loads from the table.", json -> {
                    long version = json.get("format", Long.class);
                    if (version > LedgerFormat.VERSION) {
                        throw Failure.unsound(
                                name + " has format version " + version + ", from a newer zipper; this one reads up to "
                                        + LedgerFormat.VERSION + ".",
                                "Upgrade zipper.");
                    }
                    StoredObject.require(json.has("current"));
                    if (version == 1) {
                        FormatOne.upgrade(json);
                    } else {
                        LedgerFormat.requireSummed(bytes, json);
                    }
                    return format.ledger(json, Ledger.NONE);
                });
    }

    /** Oldest first. Nothing depends on them, so a file that is lost is only a warning. */
    public List<Journal.Line> lines(Journal journal) throws IOException {
        return lines(journal, damage -> Log.warn(damage + " The changes that it lists are left out."));
    }

    private List<Journal.Line> lines(Journal journal, Consumer<String> losses) throws IOException {
        List<Journal.Line> lines = new ArrayList<>();
        for (String file : journal.files()) {
            byte[] bytes = requireNonNullElse(files.apply(file), new byte[0]);
            try {
                lines.addAll(parse(bytes, folder + "/" + file, "", json -> {
                    LedgerFormat.requireSummed(bytes, json);
                    return LedgerFormat.journal(json, Journal.EMPTY).recent();
                }));
            } catch (Failure damaged) {
                losses.accept(damaged.problem());
            }
        }
        lines.addAll(journal.recent());
        return lines;
    }

    private static <T> T parse(byte[] bytes, String name, String remedy, Function<StoredObject, T> reader) {
        try {
            return reader.apply(StoredObject.parse(bytes));
        } catch (IOException
                | JsonParseException
                | IllegalStateException
                | IllegalArgumentException
                | ClassCastException
                | IndexOutOfBoundsException
                | DateTimeException damage) {
            throw Failure.unsound(
                    name + (bytes.length == 0 ? " is damaged or missing" : " is damaged")
                            + ": it is not what zipper wrote.",
                    "Restore it from a backup. " + remedy);
        }
    }

    private LoadLog unseal(String file) throws IOException {
        LoadLog log = sealed.get(file);
        if (log == null) {
            byte[] bytes = requireNonNullElse(files.apply(file), new byte[0]);
            log = parse(
                    bytes,
                    folder + "/" + file,
                    "Or run `zipper repair`, which infers that file's loads, and all earlier ones, from the table.",
                    json -> {
                        StoredObject.require(file.endsWith(LedgerFormat.checksum(bytes) + ".json"));
                        return format.loads(json, LoadLog.EMPTY);
                    });
            sealed.put(file, log);
        }
        return log;
    }
}
