package zipper.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionsTest {
    @ParameterizedTest
    @CsvSource({
        "9,10",
        "binlog.000009:120,binlog.000009:1000",
        "binlog.999999:9,binlog.1000000:4",
        "0/FFFFF28,0/10000060",
        "0/FFFFFFFF,1/0",
        "binlog.1:120,binlog.1:120:0",
        "binlog.1:120:7,binlog.1:120:9999999999",
        "18446744073709551615,failover20240501120000:1"
    })
    void theFirstIsLess(String less, String greater) {
        assertThat(Positions.compare(less, greater)).isNegative();
        assertThat(Positions.compare(greater, less)).isPositive();
    }

    @Test
    void leadingZerosAndTheMarksBetweenPartsDoNotCount() {
        assertThat(Positions.compare("log.007:0", "log-7/00")).isZero();
    }
}
