package zipper.files.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import zipper.ledger.Contents;
import zipper.ledger.Part;
import zipper.text.Chunk;

/** One file of a table. While it is held open, it stays the same when a writer renames another into its place. */
public final class PartFile implements Closeable {
    /** Its path inside the table; empty if it is the whole table. */
    public final String name;

    /** Its partition's value; empty for NULL, and in a table without partitions. */
    public final String partition;

    public final long size;
    private final long modified;
    private final Opener source;
    private @Nullable Part part;

    /** Where the bytes are. */
    interface Opener extends Closeable {
        /** From the start. */
        InputStream read() throws IOException;

        default void hold() throws IOException {}
    }

    /** {@code checksum} is null unless it is known without reading. */
    PartFile(String name, String partition, long size, long modified, @Nullable String checksum, Opener source) {
        this.name = name;
        this.partition = partition;
        this.size = size;
        this.modified = modified;
        this.source = source;
        this.part = checksum == null ? null : Part.ofFile(name, size, checksum, modified);
    }

    /** A file that is opened for each reading, unless it is held. */
    static Opener source(IOSupplier<FileChannel> opener) {
        return new Opener() {
            private @Nullable FileChannel held;

            @Override
            public InputStream read() throws IOException {
                return held == null
                        ? Channels.newInputStream(opener.get())
                        : CloseShieldInputStream.wrap(Channels.newInputStream(held.position(0)));
            }

            @Override
            public void hold() throws IOException {
                held = held == null ? opener.get() : held;
            }

            @Override
            public void close() throws IOException {
                IOUtils.close(held);
                held = null;
            }
        };
    }

    /** Opens and holds a file. Null if there is none. */
    static @Nullable PartFile open(String name, Path file) throws IOException {
        try {
            FileChannel channel = FileChannel.open(file);
            PartFile opened = new PartFile(name, "", channel.size(), 0, null, source(() -> channel));
            opened.hold();
            return opened;
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    static String text(CRC32 checksum) {
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    /** The contents of a table that has these files, or none. */
    public static Contents contents(@Nullable List<PartFile> files) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (PartFile file : requireNonNullElse(files, List.<PartFile>of())) {
            parts.add(file.part());
        }
        return new Contents(files != null, parts);
    }

    public void hold() throws IOException {
        source.hold();
    }

    /** Reading it to the end learns its checksum on the way. */
    public InputStream read() throws IOException {
        CRC32 checksum = new CRC32();
        return new ProxyInputStream(new CheckedInputStream(source.read(), checksum)) {
            private long length;

            @Override
            protected void afterRead(int count) {
                if (count < 0) {
                    part = Part.ofFile(name, length, text(checksum), modified);
                }
                length += Math.max(count, 0);
            }
        };
    }

    /** Its bytes from an offset on, which may lie past its end. */
    public InputStream readFrom(long offset) throws IOException {
        InputStream in = source.read();
        in.skipNBytes(Math.min(offset, size));
        return in;
    }

    /** By its name and size, and its checksum if that is known. */
    public boolean mayBe(Part recorded) {
        return part == null ? name.equals(recorded.name()) && size == recorded.size() : part.equals(recorded);
    }

    public Part part() throws IOException {
        if (part == null) {
            try (InputStream in = read()) {
                IOUtils.copy(in, OutputStream.nullOutputStream(), Chunk.USUAL_SIZE);
            }
        }
        return requireNonNull(part);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
