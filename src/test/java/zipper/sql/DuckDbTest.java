package zipper.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbTest {
    /** No command line can meet these on a system where DuckDB starts. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            Error loading shared library ld-linux-x86-64.so.2: No such file or directory # has musl
            Error loading shared library libstdc++.so.6: No such file or directory       # has musl
            Error relocating /usr/lib/libstdc++.so.6: arc4random: symbol not found       # has musl
            libstdc++.so.6: cannot open shared object file: No such file or directory    # Install the one named
            failed to map segment from shared object                                     # temporary folder
            """)
    void theLoadersWordsPickTheRemedy(String words, String remedy) {
        assertThat(DuckDb.unstarted("UnsatisfiedLinkError: /tmp/libduckdb_java1.so: " + words))
                .hasMessageContainingAll(words, remedy);
    }
}
