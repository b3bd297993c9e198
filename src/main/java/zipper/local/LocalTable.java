package zipper.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import zipper.engine.Inputs;
import zipper.engine.LockedTable;
import zipper.engine.Source;
import zipper.engine.Staged;
import zipper.engine.Table;
import zipper.history.Row;
import zipper.history.Rule;
import zipper.input.InputRows;
import zipper.ledger.ErasedKeys;
import zipper.machine.Workspace;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.rows.StoredColumn;
import zipper.settings.Settings;

/** A table whose rules run in this process. It says how it applies edits, and gets every input and the import from here. */
public interface LocalTable extends LockedTable, Source.Receiver {

    Settings settings();

    Workspace workspace();

    /** Null if there is no table yet, and the first input is to shape it. */
    @Nullable
    Layout knownLayout() throws IOException;

    /** Applies a rule to the table and these rows. {@link Change} runs it. */
    Staged stage(Rule.ForEachKey rule, InputRows input) throws IOException;

    /** Whatever is written from now on is given to {@code limit}, which takes access to it away. */
    void restrict(IOConsumer<Path> limit);

    /** Stages a new table, whose numbers go on from {@code greatestNumber}, and gives it as it is staged. */
    Table stageNew(Layout layout, long greatestNumber, IOConsumer<Supplier<RowWriter>> filling) throws IOException;

    /** Applies a rule with no input. */
    default Staged stageWithoutInput(Rule.ForEachKey rule) throws IOException {
        try (InputRows none = newRows(new InputRules(settings()), ErasedKeys.NONE)) {
            none.rows.index();
            return stage(rule, none);
        }
    }

    /** Takes one thread's whole rows, until it delivers them. */
    interface RowWriter {
        void add(Row fields);

        /** Adds one that gets the next number. {@code origin} is as in {@link KeyRunner.Editor#append}. */
        void addNew(Row fields, long origin);

        void deliver() throws IOException;
    }

    @Override
    KeyFiles keyRecords();

    @Override
    default Inputs inputs() {
        return new LocalInputs(this, settings());
    }

    @Override
    default Source.Copy stageCopy(Source source, InputRules rules, ErasedKeys erased) throws IOException {
        return new SourceCopy(this, source, rules).stage(erased);
    }

    default InputRows newRows(InputRules rules, ErasedKeys erased) throws IOException {
        return new InputRows(rules, knownLayout(), storage(), erased, workspace());
    }

    /** What an input's values must fit. */
    default StoredColumn.Finder storage() throws IOException {
        return StoredColumn.Finder.NONE;
    }
}
