package zipper.input.feed;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.input.ChecksumInputStream;
import zipper.diagnostics.Failure;
import zipper.rows.Partitions;
import zipper.settings.InputFormat;

/** A zip file, whose members are parts. */
final class ZipArchive {
    private static final int END_RECORD = 22;
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int ZIP64_LOCATOR = 20;
    private static final int ZIP64_LOCATOR_SIGNATURE = 0x07064b50;

    private ZipArchive() {}

    static boolean isOne(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".zip");
    }

    /** Hands over each member's name and bytes, in name order. */
    static void read(Path file, IOBiConsumer<String, InputStream> parts) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                ZipFile zip = Compression.refusingDamage(file.toString(), () -> open(file, channel))) {
            for (ZipArchiveEntry member : members(file, zip)) {
                String name = file + "/" + member.getName();
                requireReadable(name, zip, member);
                parts.accept(
                        name,
                        Compression.guarded(
                                name,
                                InputStream.nullInputStream(),
                                unused -> ChecksumInputStream.builder()
                                        .setInputStream(zip.getInputStream(member))
                                        .setChecksum(new CRC32())
                                        .setCountThreshold(member.getSize())
                                        .setExpectedChecksumValue(member.getCrc())
                                        .get()));
            }
        }
    }

    static boolean holdsJson(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                ZipFile zip = Compression.refusingDamage(file.toString(), () -> open(file, channel))) {
            return members(file, zip).stream()
                    .allMatch(member -> InputFormat.byName(member.getName()) == InputFormat.JSON);
        }
    }

    private static void requireReadable(String name, ZipFile zip, ZipArchiveEntry member) {
        if (member.getGeneralPurposeBit().usesEncryption()) {
            throw Failure.refused(name + " is encrypted.", "Unpack it first.");
        }
        ZipMethod method = ZipMethod.getMethodByCode(member.getMethod());
        // For Zstandard the library counts on a native one, which zipper does not bring.
        if (!zip.canReadEntryData(member) || method == ZipMethod.ZSTD || method == ZipMethod.ZSTD_DEPRECATED) {
            throw Failure.refused(
                    name + " is packed with the zip method " + Objects.toString(method, "" + member.getMethod())
                            + ", which zipper cannot unpack.",
                    "Unpack it first, or have it packed with Deflate, the usual method.");
        }
    }

    private static List<ZipArchiveEntry> members(Path file, ZipFile zip) {
        List<ZipArchiveEntry> all = Collections.list(zip.getEntries());
        all.forEach(member -> requireFinished(file, zip, member));
        List<ZipArchiveEntry> members = all.stream()
                .filter(member -> !member.isDirectory() && !isHidden(member.getName()))
                .sorted(Comparator.comparing(ZipArchiveEntry::getName, InputFiles.NAME_ORDER))
                .toList();
        if (members.isEmpty()) {
            throw Failure.refused(file + " has no member to read.", "Check the extract.");
        }
        return members;
    }

    private static void requireFinished(Path file, ZipFile zip, ZipArchiveEntry member) {
        String name = member.getName();
        // A job that has finished may leave its working folder behind, empty.
        if ((name.matches("(?s)(.*/)?_temporary/.*") || PartNames.isUnfinished(name, ""))
                && !(member.isDirectory()
                        && zip.getEntry(name.replaceFirst("(?s)(?<![^/])_temporary/.*", "_SUCCESS")) != null)) {
            throw new Failure(
                    Failure.Kind.NO_INPUT,
                    file + " has the member " + name + ", so it was packed before the export had finished.",
                    "Pack it again once the export is complete. If that member is only a leftover, take it out.");
        }
    }

    /** The steps . and .. of a path hide nothing. */
    private static boolean isHidden(String member) {
        return Stream.of(member.split("/", -1))
                .anyMatch(step -> Partitions.isHidden(step) && !step.equals(".") && !step.equals(".."));
    }

    private static ZipFile open(Path file, FileChannel channel) throws IOException {
        BinaryFormats.refuseMisnamed(
                file.toString(), Channels.newInputStream(channel).readNBytes(BinaryFormats.HEAD));
        int length = (int) Math.min(channel.size(), ZIP64_LOCATOR + END_RECORD + 0xFFFF);
        ByteBuffer tail = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        IOUtils.readFully(channel.position(channel.size() - length), tail);
        int end = endRecord(tail);
        if (isSplit(tail, end)) {
            throw Failure.refused(
                    file + " is the last piece of a split zip archive, which zipper cannot unpack.",
                    "Unpack it first, or have it packed in one piece.");
        }
        ZipFile zip = ZipFile.builder().setSeekableByteChannel(channel).get();
        // Readers look for the last directory, so of two archives that were joined they would see one.
        if (zip.getFirstLocalFileHeaderOffset() > 0) {
            throw new IOException("it has bytes outside the archive");
        }
        return zip;
    }

    private static int endRecord(ByteBuffer tail) throws IOException {
        return IntStream.rangeClosed(0, tail.limit() - END_RECORD)
                .filter(at -> tail.getInt(at) == END_SIGNATURE
                        && at + END_RECORD + tail.getChar(at + END_RECORD - 2) == tail.limit())
                .findFirst()
                .orElseThrow(() -> new IOException("it does not end with a zip's directory"));
    }

    /** The end record has the number of its piece, from 0. With Zip64, the locator before it counts the pieces. */
    private static boolean isSplit(ByteBuffer tail, int end) {
        boolean isZip64 = end >= ZIP64_LOCATOR && tail.getInt(end - ZIP64_LOCATOR) == ZIP64_LOCATOR_SIGNATURE;
        return isZip64 ? tail.getInt(end - Integer.BYTES) > 1 : tail.getChar(end + Integer.BYTES) > 0;
    }
}
