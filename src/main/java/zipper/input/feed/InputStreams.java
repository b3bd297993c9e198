package zipper.input.feed;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.input.CloseShieldInputStream;
import zipper.diagnostics.Doubts;
import zipper.machine.Host;
import zipper.settings.Format;
import zipper.settings.TextSettings;
import zipper.spill.Pipeline;
import zipper.text.Bytes;
import zipper.text.Chunk;
import zipper.text.Dialect;
import zipper.text.Pieces;
import zipper.text.RecordCutter;
import zipper.text.SkippedLines;
import zipper.text.Utf8;

/** Opens an input's files as UTF-8: unpacked, a zip's members each by itself, and transcoded. */
public record InputStreams(InputFiles files, TextSettings settings, Doubts doubts, Host host) {
    void read(IOBiConsumer<String, InputStream> parts) throws IOException {
        for (Path file : files.files()) {
            if (file.equals(InputFiles.STDIN)) {
                read("stdin", host.stdin(), parts);
            } else if (ZipArchive.isOne(file)) {
                ZipArchive.read(file, (name, member) -> {
                    PartNames.checkBackup(name, "", doubts);
                    read(name, member, parts);
                });
            } else {
                try (InputStream raw = host.progress().watch(file.toString(), Files.size(file), files.open(file))) {
                    read(file.toString(), raw, parts);
                }
            }
        }
    }

    private void read(String name, InputStream raw, IOBiConsumer<String, InputStream> parts) throws IOException {
        InputStream bytes = Compression.unpacked(name, raw);
        byte[] magic = bytes.readNBytes(BinaryFormats.HEAD);
        BinaryFormats.refuse(name, magic);
        parts.accept(name, Utf8.transcode(resume(magic, 0, bytes), Charset.forName(settings.encoding())));
    }

    /** Hands each file's lines, less those that {@code skip-lines} drops, to workers of that file. */
    public void scanLines(Function<String, Pipeline.Worker<Chunk>> workers) throws IOException {
        read((name, in) -> Pipeline.scan(lines(name, in), () -> {
            Pipeline.Worker<Chunk> worker = workers.apply(name);
            return chunk -> {
                if (chunk.firstInvalidLine() > 0) {
                    throw TextShape.undecodable(name, chunk.firstInvalidLine(), settings);
                }
                return worker.work(chunk);
            };
        }));
    }

    private RecordCutter lines(String name, InputStream in) {
        return new RecordCutter(
                in,
                Dialect.of(Format.HIVE, '\001'),
                new RecordCutter.Options(name, RecordCutter.LONGEST_RECORD, new SkippedLines(settings.skipLines())),
                1,
                host.chunkSize());
    }

    /** Each line that {@code skip-lines} drops is empty, so that the others keep their numbers. */
    InputStream withoutSkippedLines(String name, InputStream in) {
        if (settings.skipLines().isEmpty()) {
            return in;
        }
        RecordCutter cutter = lines(name, in);
        Chunk chunk = new Chunk();
        AtomicBoolean hasMore = new AtomicBoolean(true);
        AtomicLong line = new AtomicLong(1);
        return Pieces.joined(hasMore::get, () -> {
            hasMore.set(cutter.next(chunk));
            Bytes kept = new Bytes();
            for (int record = 0; record < chunk.count(); record++) {
                for (; line.get() < chunk.line(record); line.incrementAndGet()) {
                    kept.add((byte) '\n');
                }
                kept.add(chunk.bytes(), chunk.start(record), chunk.end(record));
            }
            return Arrays.copyOf(kept.array(), kept.size());
        });
    }

    static InputStream resume(byte[] head, int from, InputStream rest) {
        return new SequenceInputStream(
                new ByteArrayInputStream(head, from, head.length - from), CloseShieldInputStream.wrap(rest));
    }
}
