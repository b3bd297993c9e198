package zipper.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import zipper.text.Bytes;

class SpoolTest {
    private static final int MEMORY = 1000;
    private static final int WINDOW_BITS = 20;
    private static final int WINDOW = 1 << WINDOW_BITS;

    @TempDir
    Path path;

    private final Random random = new Random(1);

    private Scratch scratch() {
        return new Scratch(List.of(path), MEMORY, WINDOW_BITS, 0);
    }

    private byte[] noise(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    private Spool sealed(byte[] content) throws IOException {
        Spool spool = new Spool(scratch());
        for (int from = 0, to; from < content.length; from = to) {
            // The pieces grow, so that the first stay on the heap and the last need several writes.
            to = Math.min(content.length, from + 1 + random.nextInt(from + 100));
            Bytes piece = new Bytes();
            piece.add(content, from, to);
            spool.append(piece);
        }
        spool.seal();
        return spool;
    }

    private static byte[] read(Spool spool, long address, int length) {
        Bytes into = new Bytes();
        into.addLong(-1);
        spool.read(address, length, into);
        return Arrays.copyOf(into.array(), into.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9, MEMORY, MEMORY + 1, WINDOW - 1, WINDOW, WINDOW + 1, 3 * WINDOW + 5})
    void givesBackWhatWasAppendedAndLeavesNoName(int size) throws IOException {
        byte[] content = noise(size);
        try (Spool spool = sealed(content)) {
            assertThat(spool.size()).isEqualTo(size);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            spool.copyTo(out, 0, size / 3);
            spool.copyTo(out, size / 3, size);
            assertThat(Arrays.mismatch(out.toByteArray(), content)).isEqualTo(-1);
            assertThat(path).isEmptyDirectory();
        }
    }

    @Test
    void aReadMayCrossIntoTheNextWindowByAQuarterOfIt() throws IOException {
        byte[] content = noise(3 * WINDOW);
        ByteBuffer words = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
        try (Spool spool = sealed(content)) {
            for (int edge : List.of(WINDOW, 2 * WINDOW)) {
                for (int at = edge - 9; at <= edge + 1; at++) {
                    assertThat(spool.longAt(at)).isEqualTo(words.getLong(at));
                    assertThat(ByteBuffer.wrap(read(spool, at, WINDOW / 4))).isEqualTo(words.slice(at, WINDOW / 4));
                }
            }
        }
    }

    @Test
    void aWordThatIsSetThroughOneWindowShowsInTheOther() throws IOException {
        try (Spool spool = Spool.zeros(scratch(), 2 * WINDOW)) {
            spool.setLong(WINDOW - 4, 0x0807060504030201L);
            assertThat(spool.longAt(WINDOW)).isEqualTo(0x08070605L);
            spool.setLong(WINDOW, 9);
            assertThat(read(spool, WINDOW - 2, 4)).containsExactly(3, 4, 9, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, MEMORY, MEMORY + 8, WINDOW + 8})
    void zerosReachAsFarAsWasAsked(int size) throws IOException {
        try (Spool spool = Spool.zeros(scratch(), size)) {
            spool.setLong(size - 8, -1);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            spool.copyTo(out, 0, size);
            byte[] expected = new byte[size];
            Arrays.fill(expected, size - 8, size, (byte) -1);
            assertThat(Arrays.mismatch(out.toByteArray(), expected)).isEqualTo(-1);
        }
    }
}
