package zipper.local;

import java.io.InputStream;
import zipper.diagnostics.Progress;
import zipper.text.Chunk;

/**
 * What the local engine takes from the process around it. Tests pass a failing disk and tiny sizes.
 *
 * @param chunkSize how many bytes of a file a worker takes at a time
 * @param spoolMemory how many bytes of one working set stay on the heap before it moves to disk
 */
public record Host(Disk disk, InputStream stdin, Progress progress, int chunkSize, int spoolMemory) {
    public Host(InputStream stdin, Progress progress) {
        this(new Disk((operation, path) -> {}), stdin, progress, Chunk.USUAL_SIZE, 16 << 20);
    }
}
