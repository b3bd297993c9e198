package zipper.input.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import zipper.diagnostics.Failure;
import zipper.schema.JsonText;
import zipper.settings.TextSettings;
import zipper.text.Bytes;
import zipper.text.RecordCutter;

/**
 * A stream of JSON objects, or one array of them. Each is cut out by counting brackets before it is parsed, which
 * bounds its size and keeps its own text.
 */
final class JsonObjects {
    private static final int DEEPEST = 100;

    private final String name;
    private final InputStream in;
    private final TextSettings settings;
    private final byte[] buffer = new byte[64 << 10];
    private final Bytes object = new Bytes();
    private int at;
    private int limit;
    private int last;
    private long line = 1;
    private boolean inArray;

    /** Reads one object, which has this text and starts on this line. */
    interface Parser {
        void parse(JsonReader json, String text, long line) throws IOException;
    }

    JsonObjects(String name, InputStream in, TextSettings settings) {
        this.name = name;
        this.in = in;
        this.settings = settings;
    }

    /** Hands the next object to the parser, whose {@link IOException} is a syntax error. False if there is none. */
    boolean next(Parser parser) throws IOException {
        if (!findObject()) {
            return false;
        }
        long start = line;
        cutObject(start);
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(object.array(), 0, object.size()))
                    .toString();
            parser.parse(JsonText.reader(text), text, start);
            return true;
        } catch (CharacterCodingException undecodable) {
            throw TextShape.undecodable(name, start, settings);
        } catch (IOException | IllegalArgumentException syntax) {
            String message = String.valueOf(syntax.getMessage());
            String fault = message.contains("urrogate") ? "half a surrogate pair" : "a syntax error";
            Matcher place = Pattern.compile(" at line (\\d+) column ").matcher(message);
            long inside = place.find() ? Long.parseLong(place.group(1)) - 1 : 0;
            throw broken(
                    start,
                    "the object that starts here has " + fault + (inside == 0 ? "" : " on line " + (start + inside)));
        }
    }

    /** Reads up to the next object's opening bracket, or else to the end. */
    private boolean findObject() throws IOException {
        boolean isFirst = object.size() == 0;
        int next = afterSpace();
        inArray |= isFirst && next == '[';
        boolean ended = inArray ? !isFirst && next != ',' : next < 0;
        if (inArray && !ended) {
            next = afterSpace();
            ended = isFirst && next == ']';
        }
        if (!ended && next != '{') {
            throw broken(line, "an object should start here");
        }
        if (ended && inArray && (next != ']' || afterSpace() >= 0)) {
            throw broken(
                    line, next < 0 ? "the array is never closed" : "a comma is missing, or text follows the array");
        }
        return !ended;
    }

    private void cutObject(long start) throws IOException {
        object.clear();
        object.add((byte) '{');
        boolean quoted = false;
        boolean escaped = false;
        for (int depth = 1; depth > 0; ) {
            int next = read();
            if (next < 0 || (quoted && (next == '\n' || next == '\r'))) {
                throw broken(start, "the object that starts here is never closed");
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
    private Failure broken(long line, String cause) {
        return Failure.refused(
                name + ":" + line + ": this is not JSON as zipper reads it: " + cause + ".",
                "Give one object per line, or one array of objects, and check that the file is complete. See also input-format and input-encoding.");
    }
}
