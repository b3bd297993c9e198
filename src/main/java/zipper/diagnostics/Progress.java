package zipper.diagnostics;

import java.io.InputStream;

/** Shows how far long work has come. */
public interface Progress {
    Progress NONE = (label, bytes, in) -> in;

    /** The same stream, watched until it is closed. */
    InputStream watch(String label, long bytes, InputStream in);
}
