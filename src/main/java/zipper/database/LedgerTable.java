package zipper.database;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.database.dialect.Description;
import zipper.database.dialect.Session;
import zipper.database.dialect.Sql;
import zipper.database.dialect.TableName;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.ledger.LedgerFiles;
import zipper.spill.Scratch;
import zipper.spill.Spool;
import zipper.text.Bytes;
import zipper.text.Pieces;

/** The ledger's files, in pieces in a side table. What is staged waits in this process until {@link #write}. */
final class LedgerTable implements LedgerFiles, Closeable {
    static final String LEDGER = "ledger.json";
    private static final int PIECE_SIZE = 1 << 20;

    private final Session session;
    private final Scratch scratch;
    private final TableName table;
    private final String label;
    private final Map<String, Spool> staged = new TreeMap<>();
    private final Set<String> deleted = new TreeSet<>();
    private boolean exists;

    LedgerTable(Session session, String tableLabel, boolean mustBeRead, Scratch scratch) {
        this.session = session;
        this.scratch = scratch;
        this.table = session.beside(session.table.table() + "__zipper");
        this.label = tableLabel + "__zipper";
        if (session.dialect.cuts(table.table()) && mustBeRead) {
            throw Failure.usage(
                    "the name of the ledger's table, " + label + ", is too long for the database.",
                    "Give the table a shorter name.");
        }
        Description found = session.dialect.cuts(table.table()) ? null : session.dialect.describe(session, table);
        if (found != null && !found.isReadable() && mustBeRead) {
            throw Failure.usage(
                    "this login may not read or create " + label + ", which holds the ledger.",
                    "Grant SELECT, INSERT and DELETE on that table, and CREATE for the first run.");
        }
        if (found != null && !found.isReadable() && !found.columns().isEmpty()) {
            Log.warn("this login may not read " + label + ", so zipper treats the table as one that has no ledger.");
        }
        this.exists = found != null && found.isReadable();
    }

    private String quoted() {
        return session.dialect.quote(table);
    }

    @Override
    public String locate(String name) {
        return name.isEmpty() ? label : label + "/" + name;
    }

    private byte @Nullable [] piece(String name, int number) {
        Spool waiting = staged.get(name);
        if (waiting == null) {
            return !exists || deleted.contains(name)
                    ? null
                    : session.bytes(
                            Sql.of("SELECT content FROM " + quoted() + " WHERE name = ? AND piece = ?", name, number));
        }
        long from = (long) number * PIECE_SIZE;
        if (from > waiting.size()) {
            return null;
        }
        Bytes piece = new Bytes();
        waiting.read(from, (int) Math.min(PIECE_SIZE, waiting.size() - from), piece);
        return Arrays.copyOf(piece.array(), piece.size());
    }

    /** A file ends with a piece that is not full, which may be empty. */
    @Override
    public @Nullable InputStream open(String name) {
        byte[] first = piece(name, 0);
        if (first == null) {
            return null;
        }
        AtomicInteger next = new AtomicInteger();
        AtomicBoolean hasMore = new AtomicBoolean(true);
        return Pieces.joined(hasMore::get, () -> {
            int number = next.getAndIncrement();
            byte[] piece = requireNonNullElse(number == 0 ? first : piece(name, number), new byte[0]);
            hasMore.set(piece.length == PIECE_SIZE);
            return piece;
        });
    }

    @Override
    public void stage(String name, IOConsumer<OutputStream> content) throws IOException {
        Spool spool = new Spool(scratch);
        content.accept(spool.output());
        spool.seal();
        IOUtils.close(staged.put(name, spool));
        deleted.remove(name);
    }

    @Override
    public Set<String> list() {
        Set<String> names = new TreeSet<>(staged.keySet());
        names.addAll(exists ? session.texts(Sql.of("SELECT name FROM " + quoted() + " WHERE piece = 0")) : List.of());
        names.removeAll(deleted);
        return names;
    }

    @Override
    public void delete(String name) throws IOException {
        IOUtils.close(staged.remove(name));
        deleted.add(name);
    }

    /** It comes before any row is changed, since MySQL commits it by itself. */
    void create() throws IOException {
        if (!exists) {
            session.change(Sql.of(session.dialect.ledgerCreation(table)));
            exists = true;
        }
    }

    /** Within the open transaction. */
    void write() throws IOException {
        List<@Nullable Object> replaced = new ArrayList<>(deleted);
        replaced.addAll(staged.keySet());
        for (int from = 0; from < replaced.size(); from += 1000) {
            List<@Nullable Object> names = replaced.subList(from, Math.min(from + 1000, replaced.size()));
            session.change(new Sql(
                    "DELETE FROM " + quoted() + " WHERE name IN (" + StringUtils.repeat("?", ", ", names.size()) + ")",
                    names));
        }
        for (String name : staged.keySet()) {
            byte[] piece;
            for (int number = 0; (piece = piece(name, number)) != null; number++) {
                session.change(Sql.of(
                        "INSERT INTO " + quoted() + " (name, piece, content) VALUES (?, ?, ?)", name, number, piece));
            }
        }
        close();
    }

    /** Drops what is staged. */
    @Override
    public void close() throws IOException {
        IOUtils.close(staged.values().toArray(Closeable[]::new));
        staged.clear();
        deleted.clear();
    }
}
