package zipper.ledger;

import zipper.history.Load;
import zipper.history.Ticks;

/** The kinds of file that a ledger names, by how their names start. */
public enum LedgerFile {
    /** An increment's keys, a load's steps, or the remembered deletes. */
    KEYS("keys-"),
    DELETES("keys-deleted-"),
    LOADS("loads-"),
    ERASED("erased-"),
    CHANGES("changes-");

    private final String prefix;

    LedgerFile(String prefix) {
        this.prefix = prefix;
    }

    public static String keysOf(Load load) {
        return KEYS.name(
                Ticks.name(load.time()) + "-" + load.serial() + (load.edition() == 0 ? "" : "." + load.edition()));
    }

    String name(String rest) {
        return prefix + rest;
    }

    public boolean matches(String name) {
        return name.startsWith(prefix);
    }

    /** Whether only the loads say if such a file is needed. */
    public static boolean isOfLoads(String name) {
        return KEYS.matches(name) || LOADS.matches(name);
    }

    /** Whether it cannot be left of a table's first change, which has the serial 1. */
    public static boolean showsHistory(String name) {
        return (KEYS.matches(name) || ERASED.matches(name)) && !name.endsWith("-1");
    }
}
