package zipper.ledger;

import java.util.ArrayList;
import java.util.List;

/** Rearranges a ledger of format 1 as format 2 has it. */
final class FormatOne {
    private static final List<String> LOAD_FIELDS = List.of(
            "date",
            "mode",
            "added",
            "changed",
            "deleted",
            "unchanged",
            "equal-rows",
            "untracked",
            "serial",
            "repaired");

    private FormatOne() {}

    static void upgrade(StoredObject ledger) {
        for (String name : List.of("current", "undo", "redo")) {
            if (ledger.has(name)) {
                upgradeGeneration(ledger.object(name));
            }
        }
    }

    private static void upgradeGeneration(StoredObject json) {
        addParts(json);
        if (json.has("state")) {
            StoredObject state = json.object("state");
            addParts(state);
            json.put("recorded", state);
            List.of("settings", "columns", "rows", "open")
                    .forEach(name -> json.put(name, state.get(name, Object.class)));
            List<StoredObject> loads = new ArrayList<>();
            for (Object fields : state.get("loads", List.class)) {
                StoredObject load = new StoredObject();
                for (int i = 0; i < LOAD_FIELDS.size(); i++) {
                    load.put(LOAD_FIELDS.get(i), ((List<?>) fields).get(i));
                }
                loads.add(load);
            }
            json.put("loads", loads);
        }
    }

    private static void addParts(StoredObject json) {
        StoredObject table = json.get("table", StoredObject.class);
        if (table.get("size", Long.class) >= 0) {
            json.put("parts", List.of(table));
        }
    }
}
