package zipper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    private static final String REPORT = "2015-08-21: 1 added, 3 changed, 0 deleted, 0 unchanged; 8 open of 11 rows\n";

    @TempDir
    Path path;

    private Shell shell;

    @BeforeEach
    void copyCheckout() throws IOException {
        shell = new Shell(path);
        shell.run("""
                mkdir -p checkout/src/main checkout/target
                cp -R "$CHECKOUT"/{scripts,pom.xml} checkout
                cp "$CHECKOUT/target/zipper.jar" checkout/target
                ln -s "$CHECKOUT/target/drivers" checkout/target
                cp -R "$CHECKOUT/samples/orders" 订单
                """);
    }

    /** A stand-in that prints its process id and arguments. */
    private void fakeJava() throws IOException {
        shell.run(
                "mkdir -p jdk/bin; printf '#!/bin/sh\\nprintf \"%%s|\" $$ \"$@\"' >jdk/bin/java; chmod +x jdk/bin/java");
    }

    @Test
    void anInstallationRunsFromCronThroughASymlinkOnceTheCheckoutIsGone() throws IOException {
        shell.run("checkout/scripts/install 'a prefix 前缀'; rm -r checkout; ln -s 'a prefix 前缀/bin/zipper' link");
        String cron = "here=$PWD; cd /; env -i JAVA_HOME=\"$JAVA_HOME\" \"$here/link\" -c \"$here/订单/zipper.toml\" ";

        assertThat(shell.run(cron + "merge --date 2015年8月21日")).hasLineCount(2).endsWith(REPORT);
        assertThat(shell.run(cron + "history 8")).contains("创建");
        assertThat(shell.run(cron + "asof --output \"$here/open.parquet\"; head -c 4 \"$here/open.parquet\""))
                .endsWith("PAR1");

        shell.run("echo junk | tee a*/lib/zipper/zipper.jsa");
        assertThat(shell.run(cron + "merge --date 2015-08-21"))
                .as("a damaged archive is passed over in silence")
                .hasLineCount(1);
    }

    @Test
    void becomesTheJavaOfJavaHomeWithJavaOpts() throws IOException {
        fakeJava();
        Process launcher =
                shell.start("JAVA_HOME=$PWD/jdk JAVA_OPTS='-Xmx1g -Da=*' exec checkout/scripts/zipper 'two words' '*'");

        assertThat(Shell.finish(0, launcher))
                .startsWith(launcher.pid() + "|")
                .contains("|-Xmx1g|-Da=*|")
                .endsWith("|two words|*|");
        assertThat(shell.ends(1, "JAVA_HOME=$PWD zipper log")).contains("no bin/java in JAVA_HOME");
    }

    @Test
    void namesAJavaThatIsTooOld() throws IOException {
        fakeJava();
        shell.run("echo 'JAVA_VERSION=\"11.0.2\"' >jdk/release");
        assertThat(shell.ends(1, "JAVA_HOME=$PWD/jdk zipper log")).contains("is Java 11.0.2", "Java 17");
        shell.run("rm jdk/release; printf '#!/bin/sh\\necho java version \\\\\"1.8.0_1\\\\\" >&2' >jdk/bin/java");
        assertThat(shell.ends(1, "JAVA_HOME=$PWD/jdk zipper log")).contains("is Java 1.8.0_1");
    }

    @Test
    void yieldsToAnyCollectorAndTakesAnyUtf8Locale() throws IOException {
        assertThat(shell.run("_JAVA_OPTIONS=-XX:+UseSerialGC zipper -c 订单/zipper.toml merge --date 2015-08-21"))
                .endsWith(REPORT);
        fakeJava();
        assertThat(shell.run("""
                printf '#!/bin/sh\\necho POSIX; echo de_DE.utf8' >locale; chmod +x locale
                printf '#!/bin/sh\\necho $LC_ALL' >jdk/bin/java
                PATH=$PWD:$PATH JAVA_HOME=$PWD/jdk checkout/scripts/zipper log
                """)).isEqualTo("de_DE.utf8\n");
        assertThat(shell.ends(
                        2, "LC_ALL=C $JAVA_HOME/bin/java -jar checkout/target/zipper.jar init --table t --key 编号"))
                .contains("UTF-8 locale");
    }

    /** The test's own Java, and each one in /usr/lib/jvm that is newer. */
    @Test
    void noJavaWarnsOfUnsafeOrOfANativeLibrary() throws IOException {
        try (OutputStream out = new ZstdOutputStream(Files.newOutputStream(path.resolve("in.zst")))) {
            out.write("id,v\n1,a\n".getBytes(UTF_8));
        }
        assertThat(shell.run("""
                newer=$(grep -lsE '^JAVA_VERSION="(1[89]|2[0-5])' /usr/lib/jvm/*/release) || :
                for release in "$JAVA_HOME/release" $newer; do
                  export JAVA_HOME=${release%/*}
                  checkout/scripts/zipper merge --table t.csv --key id --input in.zst --date 2020-01-01 --quiet
                  checkout/scripts/zipper asof --table t.csv --key id --output t.parquet
                  "$JAVA_HOME/bin/java" -jar checkout/target/zipper.jar asof --table t.csv --key id --output t.parquet
                done
                head -c 4 t.parquet
                """)).isEqualTo("PAR1");
    }

    @Test
    void buildsAMissingJarWithoutAWord() throws IOException {
        fakeJava();
        assertThat(shell.run("""
                mv checkout/target/zipper.jar .
                printf '#!/bin/sh\\necho noise; cp zipper.jar checkout/target' >mvn; chmod +x mvn
                PATH=$PWD:$PATH JAVA_HOME=$PWD/jdk checkout/scripts/zipper log
                """)).doesNotContain("noise").endsWith("checkout/target/zipper.jar|log|");
    }

    @Test
    void handsOverToSparkSubmitAndPassesItsExitCodeOn() throws IOException {
        String merge = "SPARK_HOME=$PWD zipper -c \"$CHECKOUT/samples/hive/zipper.toml\" merge --date 2015-08-21";
        assertThat(shell.ends(2, merge)).contains("no spark-submit", "SPARK_HOME");

        shell.run("mkdir bin; printf '#!/bin/sh\\nprintf \"%%s|\" \"$@\"; exit 3' >bin/spark-submit; chmod +x bin/*");
        assertThat(shell.ends(3, merge + " --spark-arg=--master --spark-arg 'local[1, 2]'"))
                .startsWith("--master|local[1, 2]|--deploy-mode|client|--class|zipper.cli.Main|")
                .contains("zipper.jar|-c|", "|merge|--date|2015-08-21|");
    }

    @Test
    void whatSparkPrintsAsItStopsShowsOnlyWhenVerbose() throws IOException {
        Files.writeString(path.resolve("Noisy.java"), """
                class Noisy {
                    public static void main(String[] args) {
                        Runtime.getRuntime().addShutdownHook(new Thread(new Exception("stopping")::printStackTrace));
                        zipper.cli.Main.main(new String[] {"--version", args[args.length - 1]});
                    }
                }
                """);
        shell.run("""
                mkdir bin
                echo '#!/bin/sh\nexec "$JAVA_HOME/bin/java" -cp checkout/target/zipper.jar Noisy.java "$@"' >bin/spark-submit
                chmod +x bin/*
                """);
        String verify = "SPARK_HOME=$PWD zipper -c \"$CHECKOUT/samples/hive/zipper.toml\" verify";

        assertThat(shell.run(verify)).startsWith("zipper ").hasLineCount(1);
        assertThat(shell.run(verify + " -v")).contains("Exception: stopping");
    }

    @Test
    void theDemoShowsTheTableAfterEachStep() throws IOException {
        assertThat(shell.run("\"$CHECKOUT/scripts/demo\""))
                .containsSubsequence(REPORT, "\n8,2015-08-21,", "7 open of 7 rows", "\n7,2015-08-20,");
    }
}
