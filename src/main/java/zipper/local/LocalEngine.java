package zipper.local;

import java.io.IOException;
import zipper.engine.Access;
import zipper.engine.Engine;

/** Opens a table whose rules run in this process. */
public interface LocalEngine extends Engine {
    @Override
    LocalTable lock(Access access) throws IOException;
}
