package zipper.ledger;

import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import zipper.history.Ticks;
import zipper.rows.InputRules;

/** Adds to a ledger of format 2 what format 3 records: the reverted nights, which its journal shows, and the excluded columns. */
final class FormatTwo {
    private FormatTwo() {}

    static Ledger upgrade(Ledger ledger, List<Journal.Line> changes) {
        NavigableSet<Long> reverted = new TreeSet<>();
        for (Journal.Line change : changes) {
            switch (change.action()) {
                case "revert" -> reverted.add(Ticks.parse(change.date()));
                case "rollback" ->
                    reverted.tailSet(Ticks.parse(change.date()), false).clear();
                default -> {}
            }
        }
        Generation spare = ledger.spare();
        return new Ledger(
                ledger.format(),
                ledger.serial(),
                upgrade(ledger.current(), reverted),
                spare == null ? null : upgrade(spare, reverted),
                ledger.available(),
                ledger.permanent());
    }

    private static Generation upgrade(Generation generation, Set<Long> nights) {
        State state = generation.state();
        return state == null
                ? generation
                : new Generation(
                        generation.contents(),
                        state.withSkipped(nights)
                                .with(State.Note.EXCLUDED, state.loads().isEmpty() ? "" : InputRules.ANY_EXCLUSION));
    }
}
