package zipper.input.feed;

import java.io.IOException;
import java.io.InputStream;
import zipper.diagnostics.Failure;
import zipper.text.Bytes;
import zipper.text.RecordCutter;

/** Cuts a stream of JSON objects, or one array of them, into the text of each. It only counts brackets; a parser judges the rest. */
final class JsonCutter {
    private static final int DEEPEST = 100;

    private final String name;
    private final InputStream in;
    private final byte[] buffer = new byte[64 << 10];
    private final Bytes object = new Bytes();
    private int at;
    private int limit;
    private int last;
    private long line = 1;

    /** Told of each object, and of the line on which it starts. */
    interface Listener {
        void object(Bytes text, long line) throws IOException;
    }

    JsonCutter(String name, InputStream in) {
        this.name = name;
        this.in = in;
    }

    void cut(Listener listener) throws IOException {
        int next = afterSpace();
        if (next != '[') {
            for (; next >= 0; next = afterSpace()) {
                readObject(next, listener);
            }
            return;
        }
        next = afterSpace();
        for (boolean more = next != ']'; more; next = more ? afterSpace() : next) {
            readObject(next, listener);
            next = afterSpace();
            more = next == ',';
        }
        if (next != ']' || afterSpace() >= 0) {
            throw broken(
                    name,
                    line,
                    next < 0 ? "the array is never closed" : "a comma is missing, or text follows the array");
        }
    }

    private void readObject(int first, Listener listener) throws IOException {
        long start = line;
        if (first != '{') {
            throw broken(name, start, "an object should start here");
        }
        object.clear();
        object.add((byte) first);
        boolean quoted = false;
        boolean escaped = false;
        for (int depth = 1; depth > 0; ) {
            int next = read();
            if (next < 0 || (quoted && (next == '\n' || next == '\r'))) {
                throw broken(name, start, "the object that starts here is never closed");
            }
            object.add((byte) next);
            quoted ^= next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
            depth += quoted ? 0 : next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
            if (depth > DEEPEST || object.size() > RecordCutter.LONGEST_RECORD) {
                throw Failure.refused(
                        name + ":" + start + ": the object "
                                + (depth > DEEPEST
                                        ? "is nested more than " + DEEPEST + " deep"
                                        : "is longer than 16 MiB")
                                + ", which is the limit.",
                        "Look for an unclosed bracket there, or make it smaller.");
            }
        }
        listener.object(object, start);
    }

    /** A byte-order mark counts as space, since files get joined. */
    private int afterSpace() throws IOException {
        int next = read();
        while (next == ' '
                || next == '\t'
                || next == '\r'
                || next == '\n'
                || (next == 0xEF && read() == 0xBB && read() == 0xBF)) {
            next = read();
        }
        return next;
    }

    private int read() throws IOException {
        if (at == limit) {
            at = 0;
            limit = in.readNBytes(buffer, 0, buffer.length);
        }
        int next = at == limit ? -1 : buffer[at++] & 0xFF;
        line += next == '\r' || (next == '\n' && last != '\r') ? 1 : 0;
        last = next;
        return next;
    }

    /** It quotes nothing, since a value may be a secret. */
    static Failure broken(String name, long line, String cause) {
        return Failure.refused(
                name + ":" + line + ": this is not JSON as zipper reads it: " + cause + ".",
                "Give one object a line, or one array of objects, and check that the file is complete. See also input-format and input-encoding.");
    }
}
