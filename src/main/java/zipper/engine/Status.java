package zipper.engine;

import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.history.Grain;
import zipper.history.Period;
import zipper.ledger.State;
import zipper.settings.Settings;

/**
 * How a table stands, by its ledger and its size alone.
 *
 * @param recorded null if there is no ledger to go by
 */
public record Status(Health health, @Nullable State recorded) {
    /** What a morning's look at a table can show. */
    public enum Health {
        OK,
        LATE,
        CHANGED,
        MISSING,
        NO_LEDGER;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** It is late if its last load is more than {@code max-age} days old. */
    public static Status of(Engine engine, Settings settings) throws IOException {
        long maxAge = settings.maxAge();
        try (Table table = engine.read()) {
            State state = new LedgerCheck(table, settings).recorded();
            if (!table.exists() || state == null) {
                return new Status(!table.exists() ? Health.MISSING : Health.NO_LEDGER, state);
            }
            boolean late = maxAge != Period.FOREVER && (state.loads().isEmpty() || age(state, settings) > maxAge);
            return new Status(
                    table.plainlyDiffersFrom(state.contents()) ? Health.CHANGED : late ? Health.LATE : Health.OK,
                    state);
        } catch (Failure failure) {
            if (failure.kind() != Failure.Kind.UNSOUND) {
                throw failure;
            }
            Log.warn(failure.problem());
            return new Status(engine.hasTable() ? Health.CHANGED : Health.MISSING, null);
        }
    }

    /** In days, of a state that has loads. */
    public static long age(State state, Settings settings) {
        return Grain.DAY.between(state.loads().last(), settings.zone().roughToday());
    }
}
