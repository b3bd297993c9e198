package zipper.ledger;

import org.jspecify.annotations.Nullable;

/**
 * Tells one content of a table from another.
 *
 * @param checksum of a file, its CRC-32; on Spark, a digest of its list of files
 * @param location on Spark, the folder that holds the files; else empty
 */
public record Fingerprint(long size, String checksum, String location) {
    public static final Fingerprint NO_TABLE = new Fingerprint(-1, "", "");

    public boolean exists() {
        return size >= 0;
    }

    // Written out because the generated methods are linked at run time, which every start would wait for.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fingerprint that
                && size == that.size
                && checksum.equals(that.checksum)
                && location.equals(that.location);
    }

    @Override
    public int hashCode() {
        return checksum.hashCode();
    }
}
