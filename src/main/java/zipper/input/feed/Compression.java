package zipper.input.feed;

import static java.util.Objects.requireNonNull;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.tukaani.xz.XZInputStream;
import zipper.diagnostics.Failure;

/** Unpacks a stream by its name, to its last member. A stream that is cut, or has bytes after its end, is refused. */
final class Compression {
    private static final int BUFFER_SIZE = 64 << 10;

    /** What a sound Zstandard file may have and the library lacks, by how the library's message starts. */
    private static final Map<String, String> BEYOND_ZSTD = Map.of(
            "Window size too large", "a window of more than 8 MiB, as zstd --long and --ultra write",
            "Invalid frame header: contentSize or windowSize", "a window of 2 GiB, as zstd --long=31 writes",
            "Invalid magic prefix: 184d2a5", "skippable frames, as pzstd writes",
            "Custom dictionaries", "a dictionary, as zstd -D writes");

    private Compression() {}

    static InputStream unpacked(String name, InputStream raw) throws IOException {
        IOFunction<InputStream, InputStream> codec =
                switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
                    // The JDK's own takes a damaged later member for the end.
                    case "gz" ->
                        packed -> GzipCompressorInputStream.builder()
                                .setInputStream(packed)
                                .setDecompressConcatenated(true)
                                .get();
                    case "deflate" -> ZlibStreams::new;
                    case "bz2" -> packed -> new BZip2CompressorInputStream(packed, true);
                    case "xz" -> XZInputStream::new;
                    case "zst" -> Compression::zstdFrames;
                    case "snappy" -> packed -> new HadoopBlocks(packed, new SnappyDecompressor());
                    case "lz4" -> Compression::lz4;
                    default -> null;
                };
        return codec == null
                ? raw
                : guarded(name, raw, packed -> {
                    BinaryFormats.refuseMisnamed(name, peek(packed, BinaryFormats.HEAD));
                    return codec.apply(packed);
                });
    }

    /** Whatever the codec throws is damage. A failure to read the file itself is none, and passes by. */
    static InputStream guarded(String name, InputStream raw, IOFunction<InputStream, InputStream> codec)
            throws IOException {
        InputStream packed = new BufferedInputStream(
                new ProxyInputStream(raw) {
                    @Override
                    protected void handleIOException(IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                BUFFER_SIZE);
        InputStream unpacked = refusingDamage(name, () -> codec.apply(packed));
        return new BulkStream() {
            @Override
            public int read(byte[] into, int from, int length) {
                return refusingDamage(name, () -> unpacked.read(into, from, length));
            }
        };
    }

    static <T> T refusingDamage(String name, IOSupplier<T> unpacking) {
        try {
            return unpacking.get();
        } catch (UncheckedIOException | Failure noDamage) {
            throw noDamage;
        } catch (IOException | RuntimeException damage) {
            String reason = Objects.toString(damage.getMessage(), "it ends too soon");
            BEYOND_ZSTD.forEach((message, feature) -> {
                if (reason.startsWith(message)) {
                    throw Failure.refused(
                            name + " is a Zstandard file with " + feature + ", which zipper cannot unpack.",
                            "Unpack it first, or have it packed by plain zstd at a level up to 19.");
                }
            });
            throw Failure.refused(
                    name + " cannot be unpacked: it is cut short, damaged, or not what its name says (" + reason + ").",
                    "Fetch it again.");
        }
    }

    /** The lz4 command writes frames, and Hadoop its own blocks, under the same suffix. */
    private static InputStream lz4(InputStream packed) throws IOException {
        byte[] head = peek(packed, Integer.BYTES);
        if (!FramedLZ4CompressorInputStream.matches(head, head.length)) {
            return new HadoopBlocks(packed, new Lz4Decompressor());
        }
        InputStream frames = new FramedLZ4CompressorInputStream(packed, true);
        return new BulkStream() {
            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                // The library also reports the end at an empty block, so only a read that starts at the end is
                // believed.
                boolean ended;
                int count;
                do {
                    ended = isAtEnd(packed);
                    count = frames.read(into, from, length);
                } while (count < 0 && !ended);
                return count;
            }
        };
    }

    /** The library overlooks up to three bytes after the last frame. Given three more at the end, it trips over them. */
    private static InputStream zstdFrames(InputStream packed) {
        AtomicReference<InputStream> source = new AtomicReference<>(packed);
        InputStream frames = new ZstdInputStream(new BulkStream() {
            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                return requireNonNull(source.get()).read(into, from, length);
            }
        });
        return new BulkStream() {
            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                int count = frames.read(into, from, length);
                return count < 0 && source.compareAndSet(packed, new ByteArrayInputStream(new byte[3]))
                        ? frames.read()
                        : count;
            }
        };
    }

    private abstract static class BulkStream extends InputStream {
        @Override
        public abstract int read(byte[] into, int from, int length) throws IOException;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }
    }

    /** One zlib stream after another; the JDK's reader stops after the first. */
    private static final class ZlibStreams extends InflaterInputStream {
        ZlibStreams(InputStream packed) {
            super(packed, new Inflater(), BUFFER_SIZE);
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            int count;
            while ((count = super.read(into, from, length)) < 0) {
                int unread = inf.getRemaining();
                if (inf.needsDictionary()) {
                    throw new IOException("it needs a dictionary");
                }
                if (unread == 0 && isAtEnd(in)) {
                    break;
                }
                inf.reset();
                inf.setInput(buf, len - unread, unread);
            }
            return count;
        }
    }

    /** Hadoop's framing: a block is its unpacked length and chunks, each with its packed length. */
    private static final class HadoopBlocks extends BulkStream {
        private static final int LONGEST_CHUNK = 64 << 20;

        private final DataInputStream packed;
        private final Decompressor codec;
        private byte[] text = {};
        private InputStream chunk = InputStream.nullInputStream();
        private int owed;

        HadoopBlocks(InputStream packed, Decompressor codec) {
            this.packed = new DataInputStream(packed);
            this.codec = codec;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            while (chunk.available() == 0) {
                if (owed != 0) {
                    readChunk();
                } else if (isAtEnd(packed)) {
                    return -1;
                } else {
                    owed = packed.readInt();
                }
            }
            return chunk.read(into, from, length);
        }

        private void readChunk() throws IOException {
            byte[] bytes = new byte[atMost(packed.readInt(), LONGEST_CHUNK)];
            packed.readFully(bytes);
            int room = Math.min(atMost(owed, Integer.MAX_VALUE), LONGEST_CHUNK);
            text = text.length < room ? new byte[room] : text;
            int length = atMost(codec.decompress(bytes, 0, bytes.length, text, 0, room), room);
            owed -= length;
            chunk = new ByteArrayInputStream(text, 0, length);
        }

        private static int atMost(int length, int most) throws IOException {
            if (length < 0 || length > most) {
                throw new IOException("these are not Hadoop's blocks");
            }
            return length;
        }
    }

    private static boolean isAtEnd(InputStream buffered) throws IOException {
        return peek(buffered, 1).length == 0;
    }

    private static byte[] peek(InputStream buffered, int length) throws IOException {
        buffered.mark(length);
        byte[] head = buffered.readNBytes(length);
        buffered.reset();
        return head;
    }
}
