package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import zipper.history.Row;

/** Tuned: finds the fields of one record at a time, and decodes only those asked for. One thread uses one. */
public final class Fields {
    private static final long QUOTES = EightBytes.repeat('"');
    private static final byte PLAIN = 0;
    private static final byte QUOTED = 1;
    private static final byte QUOTED_WITH_QUOTES = 2;
    private static final byte ESCAPED = 3;

    private final @Nullable GeneralScanner general;
    private final byte delimiter;
    private final long delimiters;
    private final boolean quotes;
    private final byte[] nullMarker;
    private final boolean emptyIsNull;
    private boolean keepsQuotedEmpty;
    private final int[] starts;
    private final int[] ends;
    private final byte[] quoting;
    private byte[] bytes = new byte[0];
    private int count;

    /** Fields past {@code capacity} are counted, and cannot be read. */
    public Fields(Dialect dialect, int capacity, String nullMarker, boolean emptyIsNull) {
        this.general = dialect.isPlain() ? null : new GeneralScanner(dialect, nullMarker);
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.delimiters = EightBytes.repeat(delimiter);
        this.quotes = dialect.quotes();
        this.nullMarker = nullMarker.getBytes(UTF_8);
        this.emptyIsNull = emptyIsNull || nullMarker.isEmpty();
        this.starts = new int[capacity + 1];
        this.ends = new int[capacity + 1];
        this.quoting = new byte[capacity + 1];
    }

    /** From now on {@code ""} is empty, even where nothing at all is NULL. */
    public Fields keepingQuotedEmpty(boolean keeps) {
        keepsQuotedEmpty = keeps;
        return this;
    }

    public void split(Chunk chunk, int record) {
        if (general == null) {
            splitFirst(chunk, record, Integer.MAX_VALUE);
            return;
        }
        count = 0;
        general.scan(chunk.bytes, chunk.start(record), chunk.end(record), (start, end, escaped) -> {
            int slot = Math.min(count++, starts.length - 1);
            starts[slot] = start;
            ends[slot] = end;
            quoting[slot] = escaped ? ESCAPED : PLAIN;
        });
        bytes = general.decoded();
    }

    /** Finds only the first {@code wanted} fields, in a plain dialect. */
    public void splitFirst(Chunk chunk, int record, int wanted) {
        byte[] source = chunk.bytes;
        int end = chunk.end(record);
        int i = chunk.start(record);
        int found = 0;
        do {
            int slot = Math.min(found++, starts.length - 1);
            if (source[i] == '"' && quotes && i < end) {
                i = EightBytes.indexOf(source, readQuoted(source, slot, i + 1, end), end, delimiters);
            } else {
                starts[slot] = i;
                quoting[slot] = PLAIN;
                i = EightBytes.indexOf(source, i, end, delimiters);
                ends[slot] = i;
            }
        } while (i++ < end && found < wanted);
        use(source, found);
    }

    private int readQuoted(byte[] source, int slot, int from, int end) {
        quoting[slot] = QUOTED;
        int close = EightBytes.indexOf(source, from, end, QUOTES);
        while (close + 1 < end && source[close + 1] == '"') {
            quoting[slot] = QUOTED_WITH_QUOTES;
            close = EightBytes.indexOf(source, close + 2, end, QUOTES);
        }
        starts[slot] = from;
        ends[slot] = close;
        return close + 1;
    }

    /** Finds only the fields from {@code first} on, of a record known to have exactly {@code width}. */
    public void splitLast(Chunk chunk, int record, int first, int width) {
        byte[] source = chunk.bytes;
        int start = chunk.start(record);
        int end = chunk.end(record);
        for (int field = width - 1; field >= first; field--) {
            int i = end;
            while (i > start && source[i - 1] != delimiter && source[i - 1] != '"') {
                i--;
            }
            // A quote can only be understood from the front.
            if (i <= start || source[i - 1] == '"') {
                split(chunk, record);
                return;
            }
            starts[field] = i;
            ends[field] = end;
            quoting[field] = PLAIN;
            end = i - 1;
        }
        use(source, width);
    }

    private void use(byte[] source, int found) {
        count = found;
        // Storing a reference costs a write barrier, so it is done once a chunk and not once a record.
        if (bytes != source) {
            bytes = source;
        }
    }

    public int count() {
        return count;
    }

    /** Where the field's text starts in the chunk, inside any quotes. */
    public int start(int field) {
        return starts[field];
    }

    public int end(int field) {
        return ends[field];
    }

    /** The first byte of its text, or zero. */
    public int initial(int field) {
        return starts[field] == ends[field] ? 0 : bytes[starts[field]] & 0xFF;
    }

    public boolean isQuoted(int field) {
        return quoting[field] != PLAIN;
    }

    /** If so, its bytes in the chunk are not those of its text. */
    public boolean hasDoubledQuotes(int field) {
        return quoting[field] == QUOTED_WITH_QUOTES;
    }

    /** The field as written, less its quoting. */
    public String text(int field) {
        String text = new String(bytes, starts[field], ends[field] - starts[field], UTF_8);
        return quoting[field] == QUOTED_WITH_QUOTES ? text.replace("\"\"", "\"") : text;
    }

    /** Null for the NULL marker, and for a field that the record does not have. */
    public @Nullable String value(int field) {
        return isNull(field) ? null : text(field);
    }

    public Row values(int[] fields) {
        @Nullable String[] values = new String[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] = value(fields[i]);
        }
        return new Row(values);
    }

    public boolean isNull(int field) {
        if (field < 0 || field >= count) {
            return true;
        }
        return starts[field] == ends[field]
                ? emptyIsNull && !(keepsQuotedEmpty && isQuoted(field))
                : is(field, nullMarker) && quoting[field] != ESCAPED;
    }

    /** Whether the field is written with just these bytes. */
    public boolean is(int field, byte[] text) {
        return ends[field] - starts[field] == text.length
                && Arrays.equals(bytes, starts[field], ends[field], text, 0, text.length);
    }

    public boolean contains(int field, char ascii) {
        return EightBytes.indexOf(bytes, starts[field], ends[field], EightBytes.repeat(ascii)) < ends[field];
    }

    /** Whether the fields from {@code first} on hold nothing but white space. */
    public boolean areBlankFrom(int first) {
        for (int field = first; field < Math.min(count, starts.length); field++) {
            for (int i = starts[field]; i < ends[field]; i++) {
                if (bytes[i] != ' ' && bytes[i] != '\t') {
                    return false;
                }
            }
        }
        return count <= starts.length;
    }

    public void pack(int field, Bytes into) {
        if (isNull(field) || quoting[field] == QUOTED_WITH_QUOTES) {
            into.pack(value(field));
        } else {
            into.pack(bytes, starts[field], ends[field]);
        }
    }

    /** The hash that these fields would have once packed. The usual key, one plain field, needs no packing for it. */
    public long hash(int[] fields, Bytes scratch) {
        int only = fields[0];
        if (fields.length == 1 && !isNull(only) && quoting[only] != QUOTED_WITH_QUOTES) {
            return EightBytes.hash(bytes, starts[only], ends[only], Bytes.END_OF_VALUE);
        }
        scratch.clear();
        pack(fields, scratch);
        return scratch.hash(0, scratch.size());
    }

    public void pack(int[] fields, Bytes into) {
        for (int field : fields) {
            pack(field, into);
        }
    }
}
