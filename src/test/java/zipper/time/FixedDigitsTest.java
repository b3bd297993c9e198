package zipper.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixedDigitsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyyMMddHH",
                "yyyy/MM/dd HH:mm",
                "yyyy-MM-dd'T'HH:mm:ss",
                "yyyy-MM-dd HH:mm:ss.SSS",
                "yyyy.MM.dd_HHmmss,SSSSSS"
            })
    void agreesWithTheFormatter(String pattern) {
        DateTimeFormatter formatter = TimeFormat.strict(new DateTimeFormatterBuilder().appendPattern(pattern));
        FixedDigits digits = FixedDigits.of(pattern);
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            LocalDateTime time = LocalDateTime.of(1, 1, 1, 0, 0)
                    .plusSeconds(random.nextLong(315_000_000_000L))
                    .withNano(random.nextInt(1_000_000_000));
            char[] text = formatter.format(time).toCharArray();
            assertThat(digits.format(time)).isEqualTo(new String(text));
            text[random.nextInt(text.length)] = "0123456789: ".charAt(random.nextInt(12));
            LocalDateTime expected;
            try {
                expected = LocalDateTime.parse(new String(text), formatter);
            } catch (DateTimeException noTime) {
                expected = null;
            }
            assertThat(digits.parse(new String(text))).as(new String(text)).isEqualTo(expected);
        }
    }
}
