package zipper.files;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.function.IOSupplier;
import zipper.diagnostics.Failure;
import zipper.files.store.DiskStore;
import zipper.history.Period;
import zipper.input.Feeds;
import zipper.input.feed.InputDates;
import zipper.input.feed.InputFiles;
import zipper.ledger.State;
import zipper.machine.Host;
import zipper.settings.InputFormat;
import zipper.settings.InputSettings;
import zipper.settings.Settings;
import zipper.settings.TableSettings;

/**
 * Decides for a CSV table whose {@code table-null} is not set whether it keeps NULL and empty apart. A table that exists
 * does as its ledger says, and a new one does if its first input knows both.
 */
public record EmptyValues(Settings settings, Host host) {
    /** Only a look ahead. What is wrong with a table or an input is reported when the command reads it. */
    private static boolean peek(IOSupplier<Boolean> question) {
        try {
            return question.get();
        } catch (Failure | IOException reportedLater) {
            return false;
        }
    }

    public boolean areKeptByTable() {
        return areKeptBy(Path.of(settings.table().name()));
    }

    private boolean areKeptBy(Path table) {
        return peek(() -> {
            State state = DiskStore.at(table, null, "", host).peek();
            return state != null && TableSettings.quotesEmpty(state.meaning());
        });
    }

    /** For the first input of the period. */
    public boolean areKnownToInput(Period period) {
        InputSettings input = settings.input();
        return peek(() -> {
            if (input.database() != null) {
                return true;
            }
            Long first = period.until() == period.from() + 1
                    ? Long.valueOf(period.from())
                    : InputDates.of(input).ceilingKey(period.from());
            return first != null && knowBoth(InputFiles.ofDay(input, first), false);
        });
    }

    /** For what {@code init} imports. A table that has a ledger is text, whatever the settings say of the nightly input. */
    public boolean areKnownToSource(Path source) {
        return peek(() -> DiskStore.at(source, null, "", host).peek() == null
                ? knowBoth(InputFiles.at(source), true)
                : areKeptBy(source));
    }

    private boolean knowBoth(InputFiles files, boolean isSource) throws IOException {
        InputFormat format = Feeds.formatOf(files, settings.input(), isSource);
        return format != null && format != InputFormat.CSV && format != InputFormat.HIVE;
    }
}
