package zipper.history;

import java.io.Serializable;

/**
 * The files that a load read, as they were then.
 *
 * @param path what the input named, from the folder that the table lies in
 * @param modified the latest time of a file, in nanoseconds
 * @param listing for a folder or a pattern, a checksum of its parts' names, sizes and times; else empty
 * @param checksum of their content; empty if they were not read
 */
public record InputStamp(String path, long size, long modified, String listing, String checksum)
        implements Serializable {
    /** Whether the files seem untouched, by what is known without reading them. */
    public boolean looksLike(InputStamp other) {
        return size == other.size && modified == other.modified && listing.equals(other.listing);
    }
}
