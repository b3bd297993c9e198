package zipper.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import zipper.history.Row;
import zipper.schema.Respelling;
import zipper.text.Bytes;

class FoldedHashTest {
    private static final List<String> PIECES = List.of(
            "0",
            "0",
            ".",
            "-",
            "7",
            "a",
            "A",
            "É",
            "é",
            "東",
            "İ",
            "K",
            " ",
            "\t",
            "\u00a0",
            "\u3000",
            "\"",
            "abcdefgh");

    @Test
    void theTunedHashIsThatOfTheFoldedSpellingAndTellsMostOthersApart() {
        Random random = new Random(1);
        Map<Long, Row> seen = new HashMap<>();
        int collisions = 0;
        for (int i = 0; i < 50_000; i++) {
            Row key = new Row(text(random), random.nextInt(9) == 0 ? null : text(random));
            Bytes packed = new Bytes();
            Stream.of(key.toArray()).forEach(packed::pack);
            long hash = FoldedHash.of(packed, 0, packed.size());
            assertThat(hash).as("%s", key).isEqualTo(FoldedHash.of(key));
            Row folded = Respelling.folded(key);
            collisions += seen.computeIfAbsent(hash, any -> folded).equals(folded) ? 0 : 1;
        }
        assertThat(collisions).isLessThan(50);
    }

    private static String text(Random random) {
        return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                .limit(random.nextInt(6))
                .collect(Collectors.joining());
    }
}
