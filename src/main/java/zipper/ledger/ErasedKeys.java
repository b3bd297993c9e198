package zipper.ledger;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import zipper.history.EraseRule;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.schema.Respelling;
import zipper.settings.Settings;
import zipper.text.Bytes;

/**
 * The keys that were erased, as salted hashes. Its file has the salt and then the hashes in order, 16 bytes each. A key
 * that is not in its folded spelling has a second one: half the hash of that spelling, and half its own.
 */
public final class ErasedKeys implements EraseRule.Keys {
    private static final long serialVersionUID = 1;
    private static final int SIZE = 16;

    public static final ErasedKeys NONE = new ErasedKeys(new byte[0], false);

    private final byte[] file;

    private final boolean emptyIsNull;

    private ErasedKeys(byte[] file, boolean emptyIsNull) {
        this.file = file;
        this.emptyIsNull = emptyIsNull;
    }

    /** As a table sees them. One in which empty is NULL may have got them from one that keeps the two apart. */
    public ErasedKeys in(Settings table) {
        return new ErasedKeys(file, table.emptyIsNull());
    }

    /** Null unless the bytes are those that the name was made for. */
    public static @Nullable ErasedKeys read(String name, byte @Nullable [] file) {
        return file != null && name.endsWith("-" + LedgerFormat.checksum(file)) ? new ErasedKeys(file, false) : null;
    }

    /** Empty if there is nothing to store. */
    public String name(long serial) {
        return isEmpty() ? "" : LedgerFile.ERASED.name(serial + "-" + LedgerFormat.checksum(file));
    }

    public byte[] bytes() {
        return file.clone();
    }

    public boolean isEmpty() {
        return file.length <= SIZE;
    }

    @Override
    public boolean has(Row key) {
        return !isEmpty() && (emptyIsNull ? withBlanks(key, 0).anyMatch(this::hasExactly) : hasExactly(key));
    }

    private boolean hasExactly(Row key) {
        return startsAny(hash(file, key), SIZE);
    }

    /** The key with NULL and with empty in each of its blank parts, from that one on. */
    private static Stream<Row> withBlanks(Row key, int from) {
        for (int part = from; part < key.size(); part++) {
            if (StringUtils.isEmpty(key.get(part))) {
                return Stream.concat(
                        withBlanks(key.with(part, null), part + 1), withBlanks(key.with(part, ""), part + 1));
            }
        }
        return Stream.of(key);
    }

    /** Whether it has all of the others. Keys that were hashed with another salt cannot be compared. */
    public boolean includes(ErasedKeys others) {
        return IntStream.range(1, others.file.length / SIZE)
                .allMatch(i -> startsAny(Arrays.copyOfRange(others.file, i * SIZE, (i + 1) * SIZE), SIZE));
    }

    /** Whether it is an erased key in some spelling. Format 2 kept no second hash, so two likely spellings are tried. */
    public boolean resemble(Row key) {
        return !isEmpty()
                && (startsAny(hash(file, Respelling.folded(key)), SIZE / 2)
                        || withBlanks(key, 0).anyMatch(this::hasExactly)
                        || has(key.map(Names::trimmed))
                        || has(key.map(part -> Names.trimmed(part).toUpperCase(Locale.ROOT))));
    }

    private boolean startsAny(byte[] hash, int length) {
        int low = 1;
        for (int high = file.length / SIZE - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            int order = Arrays.compare(file, middle * SIZE, middle * SIZE + length, hash, 0, length);
            if (order == 0) {
                return true;
            }
            low = order < 0 ? middle + 1 : low;
            high = order > 0 ? middle - 1 : high;
        }
        return false;
    }

    /** With these keys if they are {@code erased}, or else without them. */
    public ErasedKeys setting(Collection<Row> keys, boolean erased) {
        byte[] salt = Arrays.copyOf(file, SIZE);
        if (isEmpty()) {
            new SecureRandom().nextBytes(salt);
        }
        Set<byte[]> hashes = new TreeSet<>(Arrays::compare);
        for (int at = SIZE; at < file.length; at += SIZE) {
            hashes.add(Arrays.copyOfRange(file, at, at + SIZE));
        }
        keys.stream()
                .flatMap(key -> emptyIsNull && !erased ? withBlanks(key, 0) : Stream.of(key))
                .flatMap(key -> hashes(salt, key))
                .forEach(erased ? hashes::add : hashes::remove);
        ByteBuffer next = ByteBuffer.allocate((hashes.size() + 1) * SIZE).put(salt);
        hashes.forEach(next::put);
        return new ErasedKeys(next.array(), emptyIsNull);
    }

    private static Stream<byte[]> hashes(byte[] salt, Row key) {
        byte[] own = hash(salt, key);
        Row folded = Respelling.folded(key);
        byte[] second = hash(salt, folded);
        System.arraycopy(own, 0, second, SIZE / 2, SIZE / 2);
        return folded.equals(key) ? Stream.<byte[]>of(own) : Stream.of(own, second);
    }

    private static byte[] hash(byte[] salt, Row key) {
        Bytes salted = new Bytes();
        salted.add(salt, 0, SIZE);
        salted.pack(key);
        return Arrays.copyOf(DigestUtils.sha256(Arrays.copyOf(salted.array(), salted.size())), SIZE);
    }
}
