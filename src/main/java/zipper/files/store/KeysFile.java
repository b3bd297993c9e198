package zipper.files.store;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import zipper.spill.Entries;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.text.Bytes;
import zipper.text.RecordCutter;

/** Records that start with a packed key, such as those that an increment listed: each as its length and its bytes, then -1, then the CRC-32 of all that. */
public final class KeysFile {
    private static final int END = -1;

    private KeysFile() {}

    /** The records of these keys alone. */
    public static IOConsumer<OutputStream> of(KeyGroups keys) {
        return out -> keys.visit(entries -> {
            Bytes bytes = new Bytes();
            for (Entry entry : entries) {
                frame(entry.bytes(), Entries.KEY, entry.payload(), bytes);
            }
            return () -> bytes.writeTo(out);
        });
    }

    /** {@code records} writes what {@link #frame} gives. */
    static void write(OutputStream file, IOConsumer<OutputStream> records) throws IOException {
        CRC32 checksum = new CRC32();
        OutputStream out = new BufferedOutputStream(new CheckedOutputStream(file, checksum), 64 << 10);
        records.accept(out);
        out.write(ByteBuffer.allocate(4).putInt(END).array());
        out.flush();
        file.write(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
    }

    public static void frame(Bytes record, int from, int to, Bytes into) {
        for (int shift = 24; shift >= 0; shift -= 8) {
            into.add((byte) ((to - from) >>> shift));
        }
        into.add(record.array(), from, to);
    }

    /** Hands over each record. Returns false if the file turns out to be missing or damaged. */
    static boolean read(IOSupplier<InputStream> file, IOConsumer<Bytes> keys) throws IOException {
        CRC32 checksum = new CRC32();
        Bytes key = new Bytes();
        byte[] word = new byte[4];
        try (DataInputStream in =
                new DataInputStream(new CheckedInputStream(new BufferedInputStream(file.get(), 64 << 10), checksum))) {
            for (int length = readInt(in, word); length != END; length = readInt(in, word)) {
                if (length <= 0 || length > 2 * RecordCutter.LONGEST_RECORD) {
                    return false;
                }
                key.clear();
                key.extend(length);
                in.readFully(key.array(), 0, length);
                keys.accept(key);
            }
            int expected = (int) checksum.getValue();
            return readInt(in, word) == expected && in.read() < 0;
        } catch (NoSuchFileException | EOFException lost) {
            return false;
        }
    }

    /** One read, where {@link DataInputStream#readInt} makes four. */
    private static int readInt(DataInputStream in, byte[] word) throws IOException {
        in.readFully(word);
        return ByteBuffer.wrap(word).getInt();
    }
}
