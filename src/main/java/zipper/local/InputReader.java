package zipper.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Examples;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;
import zipper.rows.InputColumns;
import zipper.rows.InputRules;
import zipper.rows.Layout;
import zipper.settings.Format;
import zipper.settings.Settings;
import zipper.text.Chunk;
import zipper.text.Fields;
import zipper.text.RecordCutter;

/** Reads an input's parts into entries, one a row, and refuses what is not a row of the table. */
final class InputReader {
    /** An entry's number is its part, and then its line in this many bits. */
    static final int LINE_BITS = 40;

    private final Settings settings;
    private final InputRules rules;
    private final Host host;
    private final KeyGroups into;
    private final Examples ragged = new Examples();
    private final Examples keyless = new Examples();

    /** Says which columns the input fills, once the first header is known. */
    interface Target {
        List<String> columnsFor(List<String> header);
    }

    InputReader(Settings settings, InputRules rules, Host host, KeyGroups into) {
        this.settings = settings;
        this.rules = rules;
        this.host = host;
        this.into = into;
    }

    void read(List<Path> files, List<String> expected, Target target) throws IOException {
        List<String> columns = List.of();
        for (int number = 0; number < files.size(); number++) {
            String name = InputPart.nameOf(files.get(number));
            try (InputStream raw = InputPart.open(files.get(number), host)) {
                InputPart part = InputPart.read(name, raw, settings.input(), rules, expected);
                InputColumns mapping;
                try {
                    columns = columns.isEmpty() && !part.names().isEmpty() ? target.columnsFor(part.names()) : columns;
                    mapping = part.names().isEmpty() ? null : rules.bind(part.names(), columns);
                } catch (Failure failure) {
                    throw failure.at(part.place());
                }
                read(part, number, mapping);
            } catch (ZipException | EOFException damaged) {
                throw Failure.refused(
                        name + " cannot be unpacked: it is cut short, damaged, or not what its name says.",
                        "Fetch it again.");
            }
        }
        ragged.refuseAny(
                Failure.Kind.REFUSED,
                "rows have the wrong number of fields",
                settings.input().format() == Format.CSV
                        ? "Correct the input: a value with the delimiter or a line break in it needs quotes."
                        : "Check input-delimiter and input-columns. Hive text cannot hold its delimiter or a line break in a value.");
        InputRules.refuseKeyless(keyless);
    }

    private void read(InputPart part, int number, @Nullable InputColumns mapping) throws IOException {
        RecordCutter.Source source =
                new RecordCutter.Source(part.name(), Failure.Kind.REFUSED, RecordCutter.LONGEST_RECORD);
        RecordCutter cutter = new RecordCutter(part.rows(), part.dialect(), source, part.firstLine(), host.chunkSize());
        if (mapping != null) {
            Pipeline.scan(cutter, () -> new Packer(part, number, mapping));
            return;
        }
        Chunk chunk = new Chunk();
        Fields fields = new Fields(part.dialect(), Layout.MOST_COLUMNS, "", true);
        while (cutter.next(chunk)) {
            for (int record = 0; record < chunk.count(); record++) {
                fields.split(chunk, record);
                if (!fields.areBlankFrom(0)) {
                    throw Failure.refused(
                            part.name() + ":" + chunk.line(record)
                                    + ": there is no header in the 100 lines at the top.",
                            "Remove the lines above it.");
                }
            }
        }
    }

    /** An entry's payload is a byte that says whether the row deletes its key, its values, and its rank. */
    private final class Packer implements Pipeline.Worker<Chunk> {
        private final InputPart part;
        private final long partBits;
        private final InputColumns mapping;
        private final Fields fields;
        private final IntFunction<@Nullable String> texts;
        private final int[] keySources;
        private final int[] sources;
        private final int named;
        private final byte[] keyName;
        private final Entries entries = new Entries();
        private Examples raggedHere = new Examples();
        private Examples keylessHere = new Examples();

        Packer(InputPart part, int number, InputColumns mapping) {
            this.part = part;
            this.partBits = (long) number << LINE_BITS;
            this.mapping = mapping;
            this.fields = new Fields(
                    part.dialect(), Layout.MOST_COLUMNS, settings.input().nullMarker(), settings.emptyIsNull());
            this.texts = fields::text;
            this.keySources = mapping.keySources();
            this.sources = mapping.sources();
            this.named = rules.renamed(part.names()).size();
            this.keyName = part.names().get(keySources[0]).getBytes(UTF_8);
        }

        @Override
        public void work(Chunk chunk) {
            long invalid = chunk.firstInvalidLine();
            if (invalid > 0) {
                throw InputPart.undecodable(part.name(), invalid, settings.input());
            }
            for (int record = 0; record < chunk.count(); record++) {
                fields.split(chunk, record);
                try {
                    read(chunk.line(record));
                } catch (Failure failure) {
                    throw failure.at(part.name() + ":" + chunk.line(record));
                }
            }
        }

        private void read(long line) {
            if (fields.areBlankFrom(0)) {
                return;
            }
            int count = fields.count();
            if (count < part.narrowest() || count > part.widest() || !fields.areBlankFrom(named)) {
                int expected = count > part.widest() ? part.widest() : part.narrowest();
                raggedHere.add(() -> part.name() + ":" + line + ": the row has " + Wording.count(count, "field")
                        + ", not " + expected + ".");
                return;
            }
            if (fields.is(keySources[0], keyName) && repeatsHeader()) {
                throw Failure.refused(
                        "this row repeats the columns' names.",
                        "Remove it. Pass several files as a folder, and set input-columns only where there is no header.");
            }
            entries.begin(partBits | line);
            pack(keySources);
            if (entries.isKeyBlank()) {
                entries.abandon();
                keylessHere.add(() -> part.name() + ":" + line + ": the key ("
                        + Wording.list(settings.table().key()) + ") is empty.");
                return;
            }
            entries.endKey();
            entries.bytes().add((byte) (mapping.deletes(texts) ? 1 : 0));
            pack(sources);
            pack(mapping.rankSource());
            entries.end();
        }

        private boolean repeatsHeader() {
            return named > 1
                    && IntStream.range(0, named)
                            .allMatch(i -> fields.text(i).equals(part.names().get(i)));
        }

        private void pack(int[] fieldsWanted) {
            for (int source : fieldsWanted) {
                pack(source);
            }
        }

        private void pack(int source) {
            if (mapping.respells(source)) {
                entries.bytes().pack(mapping.clean(source, fields.text(source)));
            } else {
                fields.pack(source, entries.bytes());
            }
        }

        @Override
        public void deliver() throws IOException {
            into.add(entries);
            ragged.addAll(raggedHere);
            keyless.addAll(keylessHere);
            raggedHere = new Examples();
            keylessHere = new Examples();
        }
    }
}
