package zipper.files;

import java.io.IOException;
import zipper.files.parts.ChunkCopy;
import zipper.files.parts.NewRows;
import zipper.files.parts.Rewrite;
import zipper.history.Version;
import zipper.local.Change;

/** One thread's edits to a table's files. A row whose values change is dropped, and joins the new rows. */
class RowEdits implements Change.Writer {

    /** Gives a stored row another end, or {@link ChunkCopy#DROP}. */
    interface Ends {
        void set(long place, long until);
    }

    private final Rewrite rewrite;
    final NewRows.Lines newRows;
    private final Ends ends;

    RowEdits(Rewrite rewrite, Ends ends) {
        this.rewrite = rewrite;
        this.newRows = rewrite.newRows.new Lines();
        this.ends = ends;
    }

    @Override
    public void drop(Version old) {
        ends.set(old.place(), ChunkCopy.DROP);
    }

    @Override
    public void setEnd(Version old, Version now) {
        ends.set(old.place(), now.until());
    }

    @Override
    public void replace(Version old, Version now) {
        drop(old);
        newRows.add(rewrite.fields(now));
    }

    @Override
    public void append(Version added, long origin) {
        newRows.addNew(rewrite.fields(added), origin);
    }

    @Override
    public void deliver() throws IOException {
        newRows.deliver();
    }
}
