package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A driver that ends without a word from zipper. */
class SparkDriverIT {
    @ParameterizedTest
    @CsvSource({"exit 52,out of memory", "kill -9 $$,code 137"})
    void isExplained(String end, String cause, @TempDir Path path) throws IOException {
        Shell shell = new Shell(path);
        shell.run("mkdir bin; printf '#!/bin/sh\\n" + end + "' >bin/spark-submit; chmod +x bin/*");
        assertThat(shell.ends(1, "SPARK_HOME=$PWD zipper -c \"$CHECKOUT/samples/hive/zipper.toml\" verify"))
                .contains(cause, "--driver-memory");
    }
}
