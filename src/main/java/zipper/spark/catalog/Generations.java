package zipper.spark.catalog;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import zipper.ledger.Contents;
import zipper.ledger.Ledger;
import zipper.ledger.Part;
import zipper.rows.Partitions;

/** The folders of rows that changes write: what they hold, and when they go. */
public final class Generations {
    private final CatalogTable table;
    private final CatalogFolder folder;

    Generations(CatalogTable table, CatalogFolder folder) {
        this.table = table;
        this.folder = folder;
    }

    /** A name that was never used, not even by a run that crashed. */
    public static String newName(long serial) {
        return CatalogFolder.GENERATION + serial + "-" + System.currentTimeMillis();
    }

    /** The parts that were written there, with the rows counted for each partition. In a dry run they have no files. */
    public List<Part> parts(String generation, Map<String, Long> rows) throws IOException {
        Path root = folder.file(generation);
        if (folder.partitioned && rows.isEmpty()) {
            // No part will lie in it, so nothing would delete it later.
            folder.delete(root);
        }
        Map<String, Path> written = new HashMap<>();
        for (FileStatus inner : folder.list(root)) {
            if (inner.getPath().getName().contains("=")) {
                written.put(Partitions.value(inner.getPath().getName()), inner.getPath());
            }
        }
        List<Part> parts = new ArrayList<>();
        for (String value : folder.partitioned ? rows.keySet() : Set.of("")) {
            String name = folder.partitioned
                    ? Partitions.name(table.partitionColumns().get(0), value)
                    : "";
            Part part =
                    folder.part(name, folder.partitioned ? written.getOrDefault(value, new Path(root, name)) : root);
            parts.add(requireNonNullElse(part, new Part(name, 0, "", generation, 0, 0))
                    .withRows(rows.getOrDefault(value, 0L)));
        }
        return parts;
    }

    public List<String> locate(Contents contents) {
        return contents.parts().stream()
                .map(part -> folder.locate(part).toString())
                .toList();
    }

    /** Gives what a change wrote the permissions of what it replaces or, for a new partition, of the open one. */
    void protect(Contents before, Ledger next) throws IOException {
        Map<String, Part> old = new HashMap<>();
        before.parts().forEach(part -> old.put(part.name(), part));
        Part usual = before.parts().isEmpty()
                ? null
                : before.parts().get(before.parts().size() - 1);
        Set<Path> roots = new HashSet<>();
        for (Part part : next.contents().without(before)) {
            Part model = old.getOrDefault(part.name(), usual);
            Path written = folder.locate(part);
            if (folder.generationOf(written).startsWith(CatalogFolder.GENERATION + next.serial() + "-")) {
                folder.access.giveTree(model == null ? folder.location : folder.locate(model), written);
                if (folder.partitioned && roots.add(written.getParent())) {
                    folder.access.giveTree(folder.location, written.getParent());
                }
            }
        }
    }

    boolean isIntact(Part part) throws IOException {
        return part.equals(folder.part(part.name(), folder.locate(part)));
    }

    /** Deletes what the previous ledger kept for undo, unless it is still needed. */
    void deleteDisplaced(Ledger previous, Ledger live, Collection<Path> placed) throws IOException {
        Set<String> needed = Stream.concat(
                        needed(live, placed), live.replacedParts().stream().map(folder::locate))
                .map(this::tail)
                .collect(Collectors.toSet());
        // If a whole table was not where its ledger said, one that was renamed may be.
        if (!folder.partitioned
                && !needed.contains(
                        tail(folder.locate(previous.contents().parts().get(0))))) {
            return;
        }
        delete(previous.keptParts(), live, placed);
    }

    /** Those of these parts that are zipper's to delete, and not needed. */
    void delete(List<Part> parts, Ledger live, Collection<Path> placed) throws IOException {
        Set<String> needed = needed(live, placed).map(this::tail).collect(Collectors.toSet());
        for (Part part : parts) {
            Path old = folder.locate(part);
            boolean generated = !folder.generationOf(old).isEmpty();
            // What an external table had first is its owner's, and so is a partition that lay elsewhere.
            boolean ours =
                    generated || (table.isManaged() && !(folder.partitioned && new Path(part.location()).isAbsolute()));
            if (ours && !needed.contains(tail(old)) && (isIntact(part) || (generated && folder.partitioned))) {
                folder.delete(old);
            }
            if (generated
                    && folder.partitioned
                    && folder.list(old.getParent()).stream()
                            .noneMatch(inner -> inner.getPath().getName().contains("="))) {
                folder.delete(old.getParent());
            }
        }
    }

    /** The folders that the table, or its partitions, had before zipper moved them, and those of zipper's that someone moved them away from. */
    List<String> foreign(Collection<Path> placed) throws IOException {
        Set<String> live = placed.stream().map(this::tail).collect(Collectors.toSet());
        List<String> left = new ArrayList<>();
        for (Path first : folder.firstLocations()) {
            if (!live.contains(tail(first)) && folder.files.exists(first)) {
                left.add(first.toString());
            }
        }
        Set<String> inUse = placed.stream().map(folder::generationOf).collect(Collectors.toSet());
        for (FileStatus inner : folder.list(folder.path)) {
            Path generation = inner.getPath();
            if (!generation.getName().startsWith(CatalogFolder.GENERATION)) {
                continue;
            }
            if (!inUse.contains(generation.getName())) {
                left.add(generation.toString());
            } else if (folder.partitioned) {
                folder.list(generation).stream()
                        .map(FileStatus::getPath)
                        .filter(part -> part.getName().contains("=") && !live.contains(tail(part)))
                        .forEach(part -> left.add(part.toString()));
            }
        }
        return left;
    }

    private String tail(Path part) {
        return folder.generationOf(part) + "/" + part.getName();
    }

    private Stream<Path> needed(Ledger live, Collection<Path> placed) {
        return Stream.concat(
                placed.stream(),
                Stream.concat(live.contents().parts().stream(), live.keptParts().stream())
                        .map(folder::locate));
    }

    /** Tells the generations of runs that crashed, which had this serial or the next. */
    Predicate<String> abandoned(Ledger live, Collection<Path> placed) {
        Set<String> needed = needed(live, placed).map(folder::generationOf).collect(Collectors.toSet());
        return name -> name.matches(CatalogFolder.GENERATION + "(" + live.serial() + "|" + (live.serial() + 1) + ")-.*")
                && !needed.contains(name);
    }
}
