package zipper.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.history.Period;
import zipper.history.Row;
import zipper.ledger.State;
import zipper.rows.KeySpelling;
import zipper.rows.Layout;
import zipper.rows.MatchingRules;
import zipper.schema.Spelling;
import zipper.schema.ValueType;
import zipper.settings.Settings;

/** Keys are matched as text, so a key column has its type only once all that are stored are in that type's one spelling. */
record KeyTypes(Table table, Settings settings) {
    /** Hands over the key of every version. */
    interface Keys {
        void select(int[] columns, Answer answer) throws IOException;
    }

    /** As the ledger records them; empty if no key column has one. */
    private String note() {
        List<String> key = settings.key();
        Map<String, String> types = new MatchingRules(settings).types(key);
        return types.isEmpty()
                ? ""
                : key.stream().map(part -> types.getOrDefault(part, "text")).collect(Collectors.joining(" "));
    }

    boolean differFrom(State state) {
        return !note().equals(state.note(State.Note.KEY_TYPES));
    }

    /** Whether the settings give the key a type that its stored rows were never checked for. */
    private boolean areNewTo(@Nullable State state) {
        return !note().isEmpty() && (state == null || !note().equals(state.note(State.Note.KEY_TYPES)));
    }

    /** For a table that is taken as it is. */
    State recordedIfTheyHold(State state) throws IOException {
        return state.with(State.Note.KEY_TYPES, note().isEmpty() || objection(this::selectAll) != null ? "" : note());
    }

    /** For a load. {@code keys} are those that it leaves in the table. */
    State required(State state, Keys keys) throws IOException {
        Failure objection = areNewTo(state) && state.rows() > 0 ? objection(keys) : null;
        if (objection != null) {
            throw objection;
        }
        return state.with(State.Note.KEY_TYPES, note());
    }

    private void selectAll(int[] columns, Answer answer) throws IOException {
        table.select(Period.ALWAYS, columns, answer);
    }

    private @Nullable Failure objection(Keys keys) throws IOException {
        List<String> key = settings.key();
        Layout layout = table.layout();
        Spelling spelling = settings.spelling();
        List<Failure> first = new ArrayList<>(1);
        keys.select(layout.key(), (Answer.Rows) stored -> {
            for (int i = 0; i < key.size() && first.isEmpty(); i++) {
                ValueType type = settings.input().types().get(key.get(i));
                if (type != null && !spelling.isCanonical(type, stored.get(i))) {
                    first.add(
                            Failure.usage(
                                    "types makes the key column " + key.get(i) + " " + type.label()
                                            + ", but the stored key " + layout.describe(stored)
                                            + " is not spelled the way zipper writes that type, so no input would match it.",
                                    "Take the column out of types, or respell the keys by importing the table with `zipper init --source`."));
                }
            }
        });
        return first.isEmpty() ? null : first.get(0);
    }

    /** Keys that someone typed, as the rows would have them, each once. */
    List<Row> asStored(List<Row> given) throws IOException {
        List<Row> byValue = given.stream().map(new KeySpelling(settings)::typed).toList();
        boolean hold = byValue.equals(given) || !areNewTo(table.ledger().state()) || objection(this::selectAll) == null;
        return table.asStored(hold ? byValue : given).stream().distinct().toList();
    }
}
