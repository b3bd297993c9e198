package zipper.suite;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import zipper.Folder;

/** All that {@link TableSuite} knows of a kind of table. It holds one table at a time, the last that it created. */
public abstract class Fixture {
    public enum Feature {
        /** It takes {@code starts-at}. */
        EVENTS,
        /** It takes {@code sequence-column}. */
        SEQUENCE,
        /** It takes {@code init --source}. */
        IMPORT,
        /** Other programs read the old rows or the new, also before the next writer finishes a change. */
        ATOMIC_READS
    }

    public abstract Set<Feature> features();

    /** Writes the folder's settings, and creates a new, empty table unless the first merge does that. */
    public abstract void create(Folder folder, Design design);

    /** From now on, an input may have this column too. */
    public abstract void addColumn(Column column);

    /** Writes the first rows of the table, as another program would. */
    public abstract void fill(Rows rows);

    /** The stored rows, read without zipper. Times are as {@code yyyy-MM-dd} or {@code yyyy-MM-dd HH:mm:ss}. */
    public abstract List<Map<String, String>> rows();

    /** Returns what puts the table and its ledger back as they are now. */
    public abstract Runnable save();

    /** Names all that zipper keeps for the table, leftovers too, without what differs between two equal runs. */
    public abstract List<String> inventory();

    /** Makes these rows the input of each of these times, and of no other. */
    public void offer(Folder folder, Rows rows, String... times) {
        Uncheck.run(() -> FileUtils.deleteDirectory(folder.path.resolve("in").toFile()));
        for (String time : times) {
            folder.write("in/" + time.replaceAll("\\D", "") + ".csv", rows.csv());
        }
    }

    /** The settings under which zipper finds what {@link #offer} writes. */
    protected static String csvInput(Design design) {
        return "input-format = 'csv'\ninput = 'in/{date:yyyyMMdd"
                + (design.bounds().bySecond() ? "HHmmss" : "") + "}.csv'";
    }
}
