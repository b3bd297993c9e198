package zipper.spark.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Guard;
import zipper.diagnostics.Guards;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.LedgerFile;
import zipper.ledger.LedgerFormat;
import zipper.ledger.Part;
import zipper.ledger.State;
import zipper.machine.Host;

/**
 * A Hive table, which is committed by pointing its parts at new folders in one call. The next ledger is written
 * first, as pending, and counts exactly when the catalog has those parts there.
 */
public final class CatalogStore extends SparkStore {
    private final Generations generations;
    private final Placement placement;
    private Map<String, Path> placed = Map.of();

    public CatalogStore(CatalogTable table, Host.Watcher watcher) throws IOException {
        super(table, watcher);
        this.generations = new Generations(table, folder);
        this.placement = folder.partitioned
                ? new MetastorePartitions(table, folder)
                : new Placement.Whole(table, folder.watcher);
    }

    public Generations generations() {
        return generations;
    }

    @Override
    public void open() throws IOException {
        // A commit that is under way may fall between two batches of partitions.
        Ledgers ledgers = readLedgers(() -> placed = placement.locations(), () -> placed.equals(placement.locations()));
        Ledger ledger = ledgers.promoted();
        Ledger pending = ledgers.pending();
        NavigableMap<Long, Path> carried = carried(placed.get(""));
        if (pending.serial() > ledger.serial() && isInPlace(pending)) {
            ledger = pending;
        } else if (!carried.tailMap(ledger.serial(), false).isEmpty()) {
            ledger = read(newest(carried), carried);
        }
        stored.use(
                ledger,
                ledger.serial() == 0
                        && (placed.values().stream()
                                        .anyMatch(part ->
                                                folder.generationOf(part).startsWith(CatalogFolder.GENERATION))
                                || list().stream().anyMatch(LedgerFile::showsHistory)));
    }

    /** Release 1.0 committed a ledger inside the table's new folder, and copied it out afterwards. */
    private NavigableMap<Long, Path> carried(@Nullable Path whole) throws IOException {
        return whole == null ? new TreeMap<>() : folder.numbered(new Path(whole, CatalogFolder.INNER), LEDGER);
    }

    /** The parts that a change moves, each with its new folder. */
    private Map<String, Path> moves(Ledger next) {
        Contents before = requireNonNull(next.spare()).contents();
        Contents after = next.contents();
        Map<String, Path> moves = new TreeMap<>();
        if (folder.partitioned) {
            before.without(after).forEach(part -> moves.put(part.name(), folder.empty(part.name())));
        }
        after.without(before).forEach(part -> moves.put(part.name(), folder.locate(part)));
        return moves;
    }

    private boolean isInPlace(Ledger pending) throws IOException {
        for (Map.Entry<String, Path> move : moves(pending).entrySet()) {
            Path now = requireNonNullElseGet(placed.get(move.getKey()), () -> folder.empty(move.getKey()));
            if (!folder.spell(now).equals(folder.spell(move.getValue()))) {
                return false;
            }
        }
        return true;
    }

    /** Of the table as the catalog last had it. A part that the ledger knows has its recorded number of rows. */
    public Contents contents() throws IOException {
        State state = stored.ledger().state();
        Map<Part, Part> recorded = new HashMap<>();
        if (state != null) {
            state.contents()
                    .parts()
                    .forEach(part -> recorded.put(part, folder.partitioned ? part : part.withRows(state.rows())));
        }
        List<Part> parts = new ArrayList<>();
        for (Map.Entry<String, Path> place : placed.entrySet()) {
            Stream.ofNullable(folder.part(place.getKey(), place.getValue()))
                    .forEach(part -> parts.add(recorded.getOrDefault(part, part)));
        }
        return Contents.of(parts);
    }

    /**
     * Adds the ledger's partitions that were dropped from the catalog, and whose files are intact, and returns how many.
     * Unless its guard is passed, it does so only if that makes the table whole.
     */
    public int restorePartitions(Guards guards, boolean dryRun) throws IOException {
        if (!folder.partitioned || stored.ledger().state() == null) {
            return 0;
        }
        Contents recorded = stored.ledger().contents();
        Contents found = contents();
        Doubts doubts = new Doubts();
        checkRevived(found, recorded, doubts);
        Map<String, Part> restored = new TreeMap<>();
        found.parts().forEach(part -> restored.put(part.name(), part));
        Map<String, Path> dropped = new TreeMap<>();
        for (Part part : recorded.parts()) {
            if (!restored.containsKey(part.name()) && generations.isIntact(part)) {
                restored.put(part.name(), part);
                dropped.put(part.name(), folder.locate(part));
            }
        }

        String problem = folder.location + " has the files of " + Wording.list(dropped.keySet())
                + ", which the catalog no longer lists.";
        String others = Contents.of(List.copyOf(restored.values())).differencesFrom(recorded);
        if (!dropped.isEmpty() && !others.isEmpty()) {
            doubts.add(
                    Guard.STRAY_PARTITIONS,
                    problem + " It has other changes too:" + others,
                    "Take those changes back, unless you want the repair to add the partitions and accept the rest.");
        }
        guards.judge(doubts);
        if (dropped.isEmpty()) {
            return 0;
        }
        if (dryRun) {
            throw Failure.unsound(
                    problem, "A dry run cannot read them. `zipper repair` adds them back, and then checks the table.");
        }
        begin(STAGING);
        createEmpty(dropped.keySet());
        placement.move(dropped);
        placed = placement.locations();
        Log.warn("the catalog had lost " + Wording.list(dropped.keySet())
                + ", now added back. Hive's MSCK drops zipper's partitions if it is told to SYNC or DROP.");
        return dropped.size();
    }

    /** MSCK adds any folder in the table's own, also one whose rows a change has replaced since. */
    private void checkRevived(Contents found, Contents recorded, Doubts doubts) throws IOException {
        Set<String> current = recorded.parts().stream().map(Part::location).collect(Collectors.toSet());
        long changed = folder.list(folder.path).stream()
                .filter(file ->
                        file.getPath().getName().endsWith("-" + stored.ledger().serial() + ".json"))
                .mapToLong(FileStatus::getModificationTime)
                .max()
                .orElse(0);
        List<String> revived = new ArrayList<>();
        for (Part part : found.parts()) {
            if (!current.contains(part.location())
                    && folder.locate(part).getParent().equals(folder.location)
                    && folder.list(folder.locate(part)).stream()
                            .allMatch(file -> file.getModificationTime() < changed)) {
                revived.add(part.name());
            }
        }
        if (!revived.isEmpty()) {
            doubts.add(
                    Guard.STRAY_PARTITIONS,
                    folder.location + " has gained " + Wording.list(revived)
                            + ", with files from before zipper's last change. MSCK REPAIR brings back replaced rows in this way.",
                    "Drop each such partition, move its folder away and run `zipper repair` again.");
        }
    }

    @Override
    public @Nullable String damagedSpare(Ledger live) throws IOException {
        for (Part kept : live.keptParts()) {
            if (!generations.isIntact(kept)) {
                return folder.locate(kept).toString();
            }
        }
        return null;
    }

    @Override
    public void prepare(Contents before, Ledger next, byte[] ledger) throws IOException {
        super.prepare(before, next, ledger);
        generations.protect(before, next);
    }

    @Override
    public boolean isUnchanged(Contents before, Ledger next) throws IOException {
        placed = placement.locations();
        Map<String, Part> expected = new HashMap<>();
        before.parts().forEach(part -> expected.put(part.name(), part));
        for (String name : folder.partitioned ? moves(next).keySet() : placed.keySet()) {
            Path now = placed.get(name);
            if (!Objects.equals(now == null ? null : folder.part(name, now), expected.get(name))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void publish(Contents before, Ledger next) throws IOException {
        Map<String, Path> moves = moves(next);
        if (folder.partitioned && !moves.isEmpty()) {
            createEmpty(moves.keySet());
        }
        // If nothing moves, this is the commit.
        writePending(next);
        if (!moves.isEmpty()) {
            placement.move(moves);
        }
    }

    private void createEmpty(Set<String> partitions) throws IOException {
        folder.createInner(folder.file(CatalogFolder.EMPTY));
        for (String name : partitions) {
            folder.createInner(folder.empty(name));
        }
    }

    @Override
    public void finish(Ledger live) throws IOException {
        placed = placement.locations();
        dropEmptyPartitions();
        NavigableMap<Long, Path> carried = carried(placed.get(""));
        if (live.serial() > latestSerial() && !folder.files.exists(file(PENDING, live))) {
            folder.write(file(LEDGER, live), newest(carried));
        }
        promote(live);
        // Impala would read it as rows.
        if (!carried.isEmpty() && live.format() == LedgerFormat.VERSION) {
            folder.delete(carried.lastEntry().getValue().getParent());
        }
        if (live.available() == Ledger.Available.NEITHER) {
            generations.delete(live.replacedParts(), live, placed.values());
        }
        deleteEarlierLedgers(live, earlier -> generations.deleteDisplaced(earlier, live, placed.values()));
    }

    /** Those that a change emptied, or added and never filled. Someone else's rows in one are left to be noticed. */
    private void dropEmptyPartitions() throws IOException {
        boolean inUse = false;
        for (Map.Entry<String, Path> place : placed.entrySet()) {
            if (folder.generationOf(place.getValue()).equals(CatalogFolder.EMPTY)) {
                if (folder.part(place.getKey(), place.getValue()) == null) {
                    placement.drop(place.getKey());
                } else {
                    inUse = true;
                }
            }
        }
        if (!inUse) {
            folder.delete(folder.file(CatalogFolder.EMPTY));
        }
    }

    @Override
    public List<String> foreignCopies() throws IOException {
        return generations.foreign(placed.values());
    }

    @Override
    public Predicate<String> leftovers(Ledger live) throws IOException {
        return generations.abandoned(live, placed.values());
    }
}
