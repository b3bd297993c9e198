package zipper.input;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.engine.Input;
import zipper.input.feed.Feed;
import zipper.ledger.ErasedKeys;
import zipper.machine.WholeFile;
import zipper.rows.InputRules;
import zipper.settings.Limit;
import zipper.settings.Settings;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;

/** An input's rows that are wrong on their own. They are set aside as far as {@code max-rejects} allows. */
public final class Rejects implements Closeable {

    private final Settings settings;
    private final Limit limit;
    private final Spool kept;
    private final Examples<String> examples = new Examples<>();
    private final Set<String> remedies = new LinkedHashSet<>();
    private boolean mayHideKeys;
    private final RejectsFile lineFormat;

    Rejects(InputRules rules, ErasedKeys erased, Scratch scratch) {
        this.settings = rules.settings();
        this.limit = rules.purpose() == InputRules.Purpose.SOURCE
                ? Limit.NONE
                : settings.input().maxRejects();
        this.kept = new Spool(scratch);
        this.lineFormat = new RejectsFile(settings, erased);
    }

    boolean areAllowed() {
        return !limit.isZero();
    }

    /** One thread's rejects from one file. */
    final class Batch implements Feed.Sink {
        private final String file;
        private final Bytes lines = new Bytes();
        private final Set<String> remediesHere = new LinkedHashSet<>();
        private Examples<String> examplesHere = new Examples<>();
        private boolean hidesKeyHere;

        private Batch(String file) {
            this.file = file;
        }

        void addKeyless(Feed.Item item) {
            add(
                    item,
                    "the key (" + Wording.list(settings.key()) + ") is empty.",
                    "Give every row a key, or drop it with skip-lines.");
        }

        /** Its fields may have slipped, so it has no key that could be called empty. */
        void addUnfit(Feed.Item item, Failure failure) {
            hidesKeyHere = true;
            add(item, failure.problem(), failure.lines().get(1));
        }

        private void add(Feed.Item item, String reason, String remedy) {
            examplesHere.add(() -> file + ":" + item.line() + ": " + reason);
            remediesHere.add(remedy);
            if (areAllowed()) {
                // In a faulty row, a value that is excluded or masked could stand anywhere.
                boolean isShown =
                        settings.rules().exclude().isEmpty() && settings.input().query() == null;
                lineFormat.print(file, Long.toString(item.line()), reason, item.text(), isShown, lines);
            }
        }

        /** Takes a record that has a flaw. */
        @Override
        public void take(Feed.Item item) {
            addUnfit(item, requireNonNull(item.flaw()));
        }

        @Override
        public void deliver() throws IOException {
            examples.addAll(examplesHere);
            remedies.addAll(remediesHere);
            mayHideKeys |= hidesKeyHere;
            if (!limit.isExceededBy(count(), Long.MAX_VALUE)) {
                kept.append(lines);
            }
            lines.clear();
            examplesHere = new Examples<>();
        }
    }

    Batch newBatch(String file) {
        return new Batch(file);
    }

    void refuseExcess(long goodRows) {
        if (limit.isExceededBy(count(), goodRows + count())) {
            examples.refuseAny(
                    Failure.Kind.REFUSED,
                    "rows are bad",
                    String.join(" ", remedies)
                            + (areAllowed()
                                    ? " max-rejects allows only " + limit.text() + "."
                                    : " In a merge, max-rejects can set such rows aside."));
        }
    }

    private long count() {
        return examples.total();
    }

    /** {@code file} is null if none is to be written. */
    public Input.SetAside summary(@Nullable Path file, WholeFile files) {
        return new Input.SetAside(count(), mayHideKeys, file == null ? () -> {} : () -> writeTo(file, files));
    }

    /** Without rejects there is no file, so that one of the load that this replaces misleads nobody. */
    private void writeTo(Path file, WholeFile files) throws IOException {
        if (count() > 0) {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            files.write(file, out -> {
                out.write(RejectsFile.HEADER);
                kept.seal();
                kept.copyTo(out, 0, kept.size());
            });
        } else if (RejectsFile.isOne(file)) {
            Files.delete(file);
        }
    }

    @Override
    public void close() throws IOException {
        kept.close();
    }
}
