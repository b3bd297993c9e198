package zipper.local;

import static java.util.Objects.requireNonNull;
import static zipper.history.Period.FOREVER;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.engine.Source;
import zipper.engine.Table;
import zipper.history.InputRow;
import zipper.history.Row;
import zipper.history.Version;
import zipper.input.Feeds;
import zipper.input.InputRows;
import zipper.input.TableFeed;
import zipper.input.feed.Feed;
import zipper.input.feed.FolderColumns;
import zipper.input.feed.InputFiles;
import zipper.ledger.ErasedKeys;
import zipper.ledger.LedgerFile;
import zipper.machine.Permissions;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.Redating;
import zipper.schema.Names;
import zipper.settings.Setting;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.time.Zone;

/** Reads the source of an import, and stages its rows as a new table. */
record SourceCopy(LocalTable target, Source source, InputRules rules) {

    Source.Copy stage(ErasedKeys erased) throws IOException {
        Table from = source.table();
        InputFiles files = from == null ? InputFiles.at(source.path()) : null;
        target.restrict(Permissions.limitingTo(source.path(), files == null ? List.of() : files.files()));

        AtomicLong leftOut = new AtomicLong();
        try (InputRows input =
                        target.newRows(rules, target.stored().erasedKeys().in(rules.settings()));
                KeyGroups oldKeys = new KeyGroups(target.workspace().scratch())) {
            IOFunction<Feeds, Feed> opening = feeds -> files != null
                    ? open(feeds, files)
                    : feeds.queried(
                            new TableFeed(requireNonNull(from), erased, rules.settings(), into(oldKeys), leftOut),
                            query());
            if (source.openedOn() == null) {
                input.readWhole(opening);
            } else {
                input.readByKey(opening, false);
            }
            Layout layout = input.layout();
            Source.KeyChange keyChange = keyChange(input, oldKeys);
            boolean hasOwnDates = from != null && source.keeps(rules, Setting.START_COLUMN, Setting.END_COLUMN);
            Redating dates = new Redating(
                    hasOwnDates ? requireNonNull(from).layout() : layout,
                    layout,
                    rules.settings().dates());
            return new Source.Copy(
                    source.openedOn() == null
                            ? stageVersions(input, dates, keyChange)
                            : stageOpening(input, dates, source.openedOn()),
                    input.schema(),
                    dates.hasConverted() ? Zone.Use.CONVERSION : input.findings.zoneUse(),
                    keyChange,
                    leftOut.get() + input.erased(),
                    file -> carry(file, input));
        }
    }

    private @Nullable String query() {
        return source.query() == null ? null : source.query().select(0);
    }

    private Feed open(Feeds feeds, InputFiles files) throws IOException {
        return feeds.ofFiles(
                files,
                query(),
                source.openedOn() == null ? FolderColumns::ofTable : first -> FolderColumns.ofRows(files, first));
    }

    /** Only a query's result is compared with them. */
    private Consumer<Row> into(KeyGroups keys) {
        Entries entries = new Entries();
        return source.query() == null
                ? key -> {}
                : key -> {
                    entries.begin(0);
                    entries.bytes().pack(key);
                    entries.endKey();
                    entries.end();
                    Uncheck.run(() -> keys.add(entries));
                };
    }

    private Source.KeyChange keyChange(InputRows input, KeyGroups oldKeys) throws IOException {
        if (source.table() == null) {
            return Source.KeyChange.NONE;
        }
        if (source.query() == null ? !source.keeps(rules, Setting.KEY) : hasOtherKeys(input.rows, oldKeys)) {
            return Source.KeyChange.OTHER_KEYS;
        }
        return input.findings.hasRespelledKeys() || (source.query() == null && respellsListedKeys(input))
                ? Source.KeyChange.SPELLING
                : Source.KeyChange.NONE;
    }

    /** A query has changed the keys if it gives one that it was not given, or computes them and gives them in another order. */
    private boolean hasOtherKeys(KeyGroups result, KeyGroups given) throws IOException {
        given.seal();
        if (requireNonNull(source.query()).mayCompute(rules.settings().key()) && checksum(result) != checksum(given)) {
            return true;
        }
        given.index();
        AtomicBoolean differ = new AtomicBoolean();
        result.visit(entries -> {
            Entry old = given.newEntry();
            entries.forEach(entry ->
                    differ.compareAndSet(false, !given.find(entry.bytes(), Entries.KEY, entry.payload(), old)));
            return () -> {};
        });
        return differ.get();
    }

    private static long checksum(KeyGroups keys) throws IOException {
        CRC32 checksum = new CRC32();
        KeyFiles.recordsOf(keys).accept(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
        return checksum.getValue();
    }

    /** A key may stand in the ledger alone, as one that was only ever deleted does. */
    private boolean respellsListedKeys(InputRows input) throws IOException {
        Table from = requireNonNull(source.table());
        int[] key = from.layout().key();
        KeyFiles files = new KeyFiles(from.stored().files, key.length);
        AtomicBoolean differ = new AtomicBoolean();
        for (String file : input.respellsKey() ? from.stored().files.list() : Set.<String>of()) {
            if (LedgerFile.KEYS.matches(file) && files.isIntact(file)) {
                files.read(file, record -> {
                    Row stored = asTargetHasIt(record.unpack(0, key.length));
                    Row read = new Row(input.asWholeRow(reread(stored, key, input)))
                            .select(input.layout().key());
                    differ.compareAndSet(false, !read.equals(stored));
                });
            }
        }
        return differ.get();
    }

    /** Reads values that the source's ledger keeps of these columns, as its rows were read. */
    private InputRow reread(Row values, int[] columns, InputRows input) {
        @Nullable
        String[] record = new String
                [Uncheck.get(requireNonNull(source.table())::layout).columns().size()];
        for (int i = 0; i < columns.length; i++) {
            record[columns[i]] = values.get(i);
        }
        return input.reread(record);
    }

    private Row asTargetHasIt(Row row) {
        return rules.settings().emptyIsNull() ? row.emptyAsNull() : row;
    }

    private Table stageVersions(InputRows input, Redating dates, Source.KeyChange keyChange) throws IOException {
        Layout layout = input.layout();
        String now = layout.now();
        boolean renewsIds = input.fills(layout.id) && keyChange != Source.KeyChange.NONE;
        if (renewsIds) {
            Log.warn("the keys differ from the source's keys, so the ids are made anew.");
        }
        boolean isNumbered = input.fills(layout.sequence);
        long greatest = isNumbered ? source.ledger().permanent().sequence() : 0;
        return stageEach(input, greatest, (row, writer) -> {
            @Nullable String[] given = input.asWholeRow(row);
            dates.apply(given);
            if (renewsIds) {
                given[layout.id] = null;
            }
            if (isNumbered && StringUtils.isNotEmpty(given[layout.sequence])) {
                writer.add(layout.completed(given, now));
            } else {
                writer.addNew(layout.completed(given, now), row.order());
            }
        });
    }

    private Table stageOpening(InputRows input, Redating dates, String column) throws IOException {
        Layout layout = input.layout();
        Names columns = new Names(layout.businessColumns());
        if (!columns.has(column)) {
            throw Failure.usage(
                    "--opened-on names the column " + Wording.quoted(column) + ", which the table would not have.",
                    columns.suggest(column));
        }
        int position = columns.positionOf(column);
        String now = layout.now();
        return stageEach(input, 0, (row, writer) -> {
            try {
                long start = dates.opening(Objects.toString(row.values().get(position), ""));
                writer.addNew(layout.fields(new Version(row.values(), start, FOREVER), now), row.order());
            } catch (Failure unfit) {
                throw unfit.at(column);
            }
        });
    }

    /** A row that {@code delete-when} marks is left out, so a tombstone's period becomes a gap. */
    private Table stageEach(InputRows input, long greatestNumber, BiConsumer<InputRow, LocalTable.RowWriter> writing)
            throws IOException {
        return target.stageNew(
                input.layout(),
                greatestNumber,
                writers -> input.rows.visit(entries -> {
                    LocalTable.RowWriter writer = writers.get();
                    for (Entry entry : entries) {
                        InputRow row = input.row(entry);
                        try {
                            if (!row.deletes()) {
                                writing.accept(row, writer);
                            }
                        } catch (Failure unfit) {
                            throw unfit.at(input.place(row.place()));
                        }
                    }
                    return writer::deliver;
                }));
    }

    /** An event that is kept for a rollback is read as the rows were, so it may turn out to be a delete. */
    private void carry(String file, InputRows input) throws IOException {
        Table from = requireNonNull(source.table());
        int[] columns = from.layout().business();
        Layout layout = input.layout();
        new KeyFiles(from.stored().files, layout.key().length)
                .copy(file, target.keyRecords(), this::asTargetHasIt, columns.length, values -> {
                    InputRow row = reread(asTargetHasIt(values), columns, input);
                    Failure objection = input.objectionTo(row);
                    if (objection != null) {
                        throw Failure.refused(
                                from.stored().files.locate(file) + " keeps an event for rollback in which "
                                        + objection.problem(),
                                "Keep the format, or trim that ledger first with `zipper expire --keep-rows`.");
                    }
                    return row.deletes() ? null : new Row(input.asWholeRow(row)).select(layout.business());
                });
    }
}
