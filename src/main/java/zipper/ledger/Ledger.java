package zipper.ledger;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The current generation and one spare.
 *
 * @param format the version that it was stored in
 * @param serial how many changes were ever committed
 */
public record Ledger(
        int format,
        long serial,
        Generation current,
        @Nullable Generation spare,
        Available available,
        Permanent permanent) {

    public static final Ledger NONE =
            new Ledger(0, 0, Generation.NONE, null, Available.UNDO, new Permanent(0, "", Journal.EMPTY));

    /** Which command the spare is kept for. */
    public enum Available {
        UNDO,
        REDO,
        /** The spare only names the parts that the last change replaced, which are deleted. */
        NEITHER;

        /** The spare's name in the ledger. */
        String label() {
            return this == NEITHER ? "spent" : name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What no undo takes back.
     *
     * @param sequence the greatest number that {@code sequence-column} ever had
     * @param erased the file of the erased keys; empty if there are none
     */
    public record Permanent(long sequence, String erased, Journal journal) {}

    public @Nullable State state() {
        return current.state();
    }

    public Contents contents() {
        return current.contents();
    }

    public LoadLog loads() {
        return current.loads();
    }

    public String note(State.Note note) {
        return current.note(note);
    }

    public Ledger changed(Generation before, Generation after) {
        return new Ledger(LedgerFormat.VERSION, serial + 1, after, before, Available.UNDO, permanent);
    }

    /** The ledger after a change to the erased keys, which leaves nothing to undo. */
    public Ledger erasing(Contents before, Generation after) {
        return new Ledger(
                LedgerFormat.VERSION, serial + 1, after, new Generation(before, null), Available.NEITHER, permanent);
    }

    public Ledger withErased(String file) {
        return with(new Permanent(permanent.sequence, file, permanent.journal));
    }

    /** The ledger after {@code undo} or {@code redo}. */
    public Ledger swapped() {
        return new Ledger(
                LedgerFormat.VERSION,
                serial + 1,
                requireNonNull(spare),
                current,
                available == Available.UNDO ? Available.REDO : Available.UNDO,
                permanent);
    }

    public Ledger with(Permanent other) {
        return new Ledger(format, serial, current, spare, available, other);
    }

    /** The spare's parts that the table does not have as well. */
    public List<Part> replacedParts() {
        return spare == null ? List.of() : spare.contents().without(current.contents());
    }

    /** The same, unless they are spent. */
    public List<Part> keptParts() {
        return available == Available.NEITHER ? List.of() : replacedParts();
    }

    /** The name of the remembered deletes, if the next change writes them anew. */
    public String nextDeletes() {
        return LedgerFile.DELETES.name(Long.toString(serial + 1));
    }

    /** The files that it needs, besides those of its loads, its rows and its journal. */
    public Set<String> files() {
        Set<String> files = new HashSet<>(List.of(
                permanent.erased,
                current.note(State.Note.DELETES),
                spare == null ? "" : spare.note(State.Note.DELETES)));
        files.remove("");
        return files;
    }

    public List<LoadLog> logs() {
        return Stream.concat(Stream.of(current), Stream.ofNullable(spare))
                .map(Generation::loads)
                .toList();
    }
}
