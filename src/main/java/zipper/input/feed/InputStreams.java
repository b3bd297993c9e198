package zipper.input.feed;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.input.CloseShieldInputStream;
import zipper.diagnostics.Doubts;
import zipper.machine.Host;
import zipper.settings.TextSettings;
import zipper.text.Utf8;

/** Opens an input's files as UTF-8: unpacked, a zip's members each by itself, and transcoded. */
record InputStreams(InputFiles files, TextSettings settings, Doubts doubts, Host host) {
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

    static InputStream resume(byte[] head, int from, InputStream rest) {
        return new SequenceInputStream(
                new ByteArrayInputStream(head, from, head.length - from), CloseShieldInputStream.wrap(rest));
    }
}
