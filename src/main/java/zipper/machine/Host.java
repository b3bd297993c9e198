package zipper.machine;

import java.io.IOException;
import java.io.InputStream;
import zipper.diagnostics.Progress;
import zipper.text.Chunk;

/**
 * What an engine takes from the process around it. Tests pass a failing watcher and tiny sizes.
 *
 * @param chunkSize how many bytes of a file a worker takes at a time
 * @param spoolMemory how many bytes of one working set stay on the heap before it moves to disk
 */
public record Host(Watcher watcher, InputStream stdin, Progress progress, int chunkSize, int spoolMemory) {
    /** Told of each operation that a commit depends on, before it happens. */
    public interface Watcher {
        void before(String operation, String name) throws IOException;
    }

    public Host(InputStream stdin, Progress progress) {
        this((operation, path) -> {}, stdin, progress, Chunk.USUAL_SIZE, 16 << 20);
    }
}
