package zipper.machine;

import java.nio.file.Path;
import org.apache.commons.io.function.IOPredicate;
import org.apache.commons.io.function.IOSupplier;
import zipper.spill.Scratch;

/**
 * Where a run that changes a table may keep its working files.
 *
 * @param folders makes a folder for those that need names
 * @param wholeFiles writes files that show the table's rows, such as {@code rejects}
 * @param owns whether writing a file would harm the table or its ledger
 * @param writes false in a dry run
 */
public record Workspace(
        Host host,
        Scratch scratch,
        IOSupplier<Path> folders,
        WholeFile wholeFiles,
        IOPredicate<Path> owns,
        boolean writes) {}
