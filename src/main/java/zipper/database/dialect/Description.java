package zipper.database.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a database's catalog says of a table.
 *
 * @param obstacle why zipper cannot change it safely, to end a sentence; null if it can
 */
public record Description(
        List<Column> columns, boolean isReadable, @Nullable String obstacle) {}
