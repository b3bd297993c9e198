package zipper.engine;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import zipper.history.InputStamp;

/** A night's input, as it lies there now. */
public interface Arrival {
    /** For an input that has no files to look at. */
    Arrival UNSEEN = summed -> null;

    /** Null unless the input is plain files, and complete. They are read only if it is to be {@code summed}. */
    @Nullable
    InputStamp stamp(boolean summed) throws IOException;
}
