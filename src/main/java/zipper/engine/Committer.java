package zipper.engine;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.history.Tally;
import zipper.history.Tally.Count;
import zipper.ledger.Contents;
import zipper.ledger.ErasedKeys;
import zipper.ledger.Journal;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerFormat;
import zipper.ledger.LoadLog;
import zipper.ledger.StoredLedger;
import zipper.machine.LockFile;
import zipper.settings.Settings;

/** The steps of a commit, and of the recovery from one that was cut short, for every store. */
public final class Committer implements Closeable {
    final LockedTable table;
    final Settings settings;
    final Access access;
    private final StoredLedger stored;
    private final Publisher publisher;
    private final String name;

    private boolean inDoubt;
    private long started;

    /** Takes the table over, and closes it. */
    public Committer(LockedTable table, Settings settings, Access access) {
        this.table = table;
        this.stored = table.stored();
        this.publisher = table.publisher();
        this.name = settings.table().name();
        this.settings = settings;
        this.access = access;
        this.started = access.started();
    }

    /** Brings the store in line with the ledger, whatever a crash or a failed change left. Every change starts so. */
    void recover() throws IOException {
        Ledger live = table.ledger();
        if (access.dryRun() || stored.isLost() || (live.format() == LedgerFormat.VERSION && !publisher.isUntidy())) {
            return;
        }
        sweep(live);
    }

    /** Deletes all that the live ledger has no use for. */
    private void sweep(Ledger live) throws IOException {
        // Listed before the lock is checked, so that none of them can be a later run's.
        Set<String> unused = unusedBy(live);
        if (publisher.isLocked()) {
            publisher.finish(live);
            delete(unused);
        }
        publisher.end();
    }

    private Set<String> unusedBy(Ledger live) throws IOException {
        Set<String> unused = new TreeSet<>(stored.files.list());
        unused.removeIf(publisher
                .leftovers(live)
                .or(LedgerFile::isOfLoads)
                .or(LedgerFile.ERASED::matches)
                .negate());
        unused.removeAll(live.files());
        try {
            for (LoadLog log : live.logs()) {
                unused.removeAll(log.files());
            }
        } catch (Failure damaged) {
            unused.removeIf(LedgerFile::isOfLoads);
        }
        return unused;
    }

    /** Tells it from the two ledgers, since a store may have too many files to list each night. */
    private static Set<String> spent(Ledger previous, Ledger next) throws IOException {
        Set<String> spent = previous.files();
        spent.removeAll(next.files());
        try {
            spent.addAll(LoadLog.filesOnlyOf(previous.logs(), next.logs()));
        } catch (Failure damaged) {
            Log.detail("some loads cannot be read, so zipper does not delete their files");
        }
        return spent;
    }

    private static boolean needsSweep(Ledger previous, Ledger next) {
        return previous.serial() == 0 || next.available() == Ledger.Available.NEITHER;
    }

    private void stage(String file, byte[] bytes) throws IOException {
        if (!access.dryRun()) {
            stored.files.stage(file, out -> out.write(bytes));
        }
    }

    /**
     * Publishes what was staged together with this ledger, or neither. A dry run only moves on to it.
     *
     * @param staged null for a change that applies no rule
     */
    void commit(Ledger changed, @Nullable Staged staged, Journal.Line line) throws IOException {
        if (staged != null) {
            prove(staged, table.contents());
        }
        Ledger.Permanent permanent = changed.permanent();
        Ledger planned = changed.with(new Ledger.Permanent(
                Math.max(permanent.sequence(), table.greatestNumber()),
                permanent.erased(),
                permanent.journal().with(line.signed((System.nanoTime() - started) / 1_000_000))));
        if (access.dryRun()) {
            stored.use(planned, false);
            table.advance();
            return;
        }
        Ledger previous = table.ledger();
        Contents before = table.contents();
        List<String> sealed = new ArrayList<>();
        byte[] bytes = LedgerFormat.write(planned, (file, loads) -> {
            stage(file, loads);
            sealed.add(file);
        });
        Ledger next = sealed.isEmpty() ? planned : stored.reader.read(bytes, name);
        table.stageCaches(next);
        publisher.prepare(before, next, bytes);
        if (!publisher.isLocked()) {
            throw LockFile.lost(stored.files.locate("lock"));
        }
        if (!publisher.isUnchanged(before, next)) {
            throw Failure.unsound(
                    name + " was changed outside zipper during this run.",
                    "Find what else writes to it, and run `zipper repair`.");
        }
        if (publisher.isTransactional()) {
            delete(needsSweep(previous, next) ? unusedBy(next) : spent(previous, next));
        }
        Log.detail("staged; committing");
        inDoubt = true;
        publisher.publish(before, next);
        inDoubt = false;
        stored.use(next, false);
        try {
            table.advance();
            if (!publisher.isTransactional()) {
                tidyAfter(previous, next);
            }
            Log.detail("committed");
        } catch (Exception failure) {
            if (next.available() == Ledger.Available.NEITHER) {
                throw Failure.machine(
                        "the change is committed, but files that have erased rows could not be deleted ("
                                + failure.getMessage() + ").",
                        "Run the command again.");
            }
            Log.warn("the change is committed, but tidying up failed (" + failure.getMessage()
                    + "). The next run will finish tidying up.");
        }
        started = System.nanoTime();
    }

    /** Throws unless the engine applied the edits that the rule planned, and replaces only parts that it read. */
    private void prove(Staged staged, Contents before) {
        Tally planned = staged.tally();
        Staged.Applied applied = staged.applied();
        List<String> unread = before.replacedIn(staged.contents()).stream()
                .filter(part -> !applied.read().contains(part))
                .toList();
        String fault = null;
        if (!unread.isEmpty()) {
            fault = "it would replace parts that it did not read: " + Wording.list(unread);
        } else if (applied.touched() != planned.get(Count.TOUCHED)
                || applied.rowGrowth() != planned.get(Count.ROW_GROWTH)) {
            fault = "it alters " + Wording.count(applied.touched(), "row") + " and gains " + applied.rowGrowth()
                    + ", but the plan had " + planned.get(Count.TOUCHED) + " and " + planned.get(Count.ROW_GROWTH)
                    + " for those counts";
        } else if (planned.get(Count.EDITS) > 0 && !staged.changes()) {
            // One change in four billion. Committing it would record the change and keep the old rows.
            fault = "the changed table has the checksum of the old one";
        }
        if (fault != null) {
            throw Failure.unsound(
                    "the change to " + name + " is not as it was planned, so nothing is published: " + fault + ".",
                    "Run `zipper verify`, and look for damaged files. If there are none, this is a bug; please report it.");
        }
    }

    private void tidyAfter(Ledger previous, Ledger next) throws IOException {
        if (next.available() == Ledger.Available.NEITHER && !publisher.isLocked()) {
            throw LockFile.lost(stored.files.locate("lock"));
        }
        if (needsSweep(previous, next) || !publisher.isLocked()) {
            sweep(next);
            return;
        }
        publisher.finish(next);
        publisher.release(previous, next);
        delete(spent(previous, next));
        publisher.end();
    }

    /** The ledger, naming these erased keys, whose file is staged. */
    Ledger naming(Ledger next, ErasedKeys erased) throws IOException {
        String file = erased.name(next.serial());
        if (!file.isEmpty()) {
            stage(file, erased.bytes());
        }
        return next.withErased(file);
    }

    private void delete(Set<String> files) throws IOException {
        for (String file : files) {
            stored.files.delete(file);
        }
    }

    @Override
    public void close() throws IOException {
        try (table) {
            // If publishing failed, only the next run can see whether it took effect.
            if (!inDoubt && publisher.isUntidy()) {
                recover();
            }
        } catch (Exception failure) {
            Log.detail("could not tidy up (" + failure.getMessage() + "). The next run will do it");
        }
    }
}
