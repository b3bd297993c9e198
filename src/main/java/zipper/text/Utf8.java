package zipper.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.input.ReaderInputStream;

/** Checks and produces UTF-8, the only encoding that the scanner reads. */
public final class Utf8 {
    /** No text has this code point, so in a transcoded stream it can stand for undecodable bytes. */
    private static final String UNDECODABLE = "\uFFFF";

    private Utf8() {}

    /** The length of the byte-order mark that the bytes start with: 3 or 0. */
    public static int markLength(byte[] bytes) {
        return bytes.length >= 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF
                ? 3
                : 0;
    }

    /** The index of the first byte that is not UTF-8, or -1. */
    static int firstInvalid(byte[] bytes, int size) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, size);
        CharBuffer out = CharBuffer.allocate(2048);
        while (in.hasRemaining()) {
            if (decoder.decode(in, out.clear(), true).isError()) {
                return in.position();
            }
        }
        return -1;
    }

    /**
     * Turns text in another encoding into UTF-8. Undecodable bytes come out as invalid UTF-8 in the same place, so the
     * one check further on names their line.
     */
    public static InputStream transcode(InputStream in, Charset charset) throws IOException {
        if (charset.equals(UTF_8)) {
            return in;
        }
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(UNDECODABLE);
        Reader text = new InputStreamReader(in, decoder);
        return new FilterInputStream(
                ReaderInputStream.builder().setReader(text).setCharset(UTF_8).get()) {
            private int recent;

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = super.read(bytes, from, length);
                for (int i = from; i < from + count; i++) {
                    recent = (recent << 8 | (bytes[i] & 0xFF)) & 0xFFFFFF;
                    bytes[i] = recent == 0xEFBFBF ? (byte) 0xFF : bytes[i];
                }
                return count;
            }
        };
    }
}
