package zipper.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static zipper.Folder.day;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import zipper.diagnostics.Passwords;
import zipper.settings.Database;

/** No password reaches an output or a file, with no server to ask. */
class PasswordsTest extends FolderCase {
    private static final List<String> URLS = List.of(
            "jdbc:postgresql://HOST/shop?user=u&password=hunter2&ssl=false",
            "jdbc:mysql://HOST/shop?password=hun;ter2@hunter2",
            "jdbc:other://u:hunter2@HOST/shop",
            "jdbc:other://HOST;user=u;PWD={hunter2;hunter2};a=b",
            "jdbc:oracle:thin:u/hunter2@HOST:shop");

    @Test
    void aServerThatIsDownOrAUrlThatIsWrong() throws IOException {
        try (Socket silent = new Socket()) {
            silent.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            for (String url : URLS) {
                folder.configure(
                        "input = '" + url.replace("HOST", "127.0.0.1:" + silent.getLocalPort()) + "'",
                        "input-query = 'SELECT 1'");
                assertThat(folder.fails(url.contains("?") ? 4 : 2, "merge -v --date", day(1)))
                        .contains("127.0.0.1")
                        .doesNotContain("ter2");
                assertThat(folder.fails(2, "backfill")).contains("--from").doesNotContain("ter2");
                assertThat(folder.fails(2, "log --engine spark")).doesNotContain("ter2");
                assertThat(folder.fails(2, "merge --date", day(1), url)).doesNotContain("ter2");
            }
        }
    }

    @Test
    void aSlipInTheSettings() {
        for (String url : List.of(
                "postgresql://u:hunter2@127.0.0.1/shop",
                "mysql://127.0.0.1/shop?password=hunter2",
                "jdbc:mysql://u:hunter2@127.0.0.1/shop")) {
            assertThat(folder.fails(2, "init -c new.toml --table t --key id --input", url))
                    .contains("input-password")
                    .doesNotContain("ter2");
            assertThat(folder.fails(2, "log", url)).doesNotContain("ter2");
        }
        assertThat(folder.fails(2, "merge --date --input-password=hunter2")).doesNotContain("hunter2");
        assertThat(folder.fails(2, "merge --input jdbc:x:y --date", day(1))).contains("input-query is not set");
        folder.configure("input-password = hunter2");
        assertThat(folder.fails(2, "log")).contains("zipper.toml:1").doesNotContain("unter2");
    }

    @Test
    void initNamesAVariableInItsPlace() throws IOException {
        for (String url : URLS) {
            Files.delete(path.resolve("zipper.toml"));
            assertThat(folder.warnings(
                            "init --table t.csv --key id --input-user {env:WHO} --input-password hunter2 --input", url))
                    .contains("ZIPPER_PASSWORD");
            assertThat(folder.read("zipper.toml"))
                    .doesNotContain("ter2")
                    .contains("input-user = \"{env:WHO}\"", "input = \"jdbc:", "HOST");
        }
    }

    @Test
    void aUrlThatWouldPassForAPath() {
        for (String url : List.of(
                " jdbc:x://h?password=hunter2",
                "'jdbc:x://u:hunter2@h'",
                "JDBC:x://u:hunter2@h",
                "host=h password=hunter2")) {
            assertThat(folder.fails(2, "init -c new.toml --table t --key id --input", Path.of(url)))
                    .contains("input-password")
                    .doesNotContain("ter2");
        }
    }

    @Test
    void aMessageKeepsWhatFollowsAUrlWithNoLogin() {
        for (String message : List.of(
                "jdbc:mysql://db:3306 refuses the login: Access denied for user 'etl'@'host'",
                "jdbc:postgresql://db-1.example.com:5432,[::1]/shop:3: the key is ann@example.com",
                "input-query failed on jdbc:postgresql://db/shop: operator does not exist: text @> text",
                "jdbc:sqlite:/data/shop.db:3: the key is ann@example.com")) {
            assertThat(Passwords.hidden(message)).isEqualTo(message);
        }
    }

    @Test
    void aPasswordMayLookLikeTheEndOfAUrl() {
        for (String password : List.of("a hunter2", "2024 hunter2", "a/b hunter2", "a@'hunter2", "a@b/c hunter2")) {
            for (String start :
                    List.of("jdbc:x://u:", "mysql://u:", "jdbc:oracle:thin:u/", "jdbc:duckdb:postgres://u:")) {
                assertThat(Passwords.hidden("jdbc:x://db/shop is not " + start + password + "@db/shop"))
                        .endsWith("***@db/shop")
                        .doesNotContain("ter2");
            }
        }
        assertThat(Database.name("jdbc:x://u:12/a hunter2@db/shop")).isEqualTo("jdbc:x://***@db/shop");
    }

    @Test
    void aPathIsNoUrlForHavingSuchAWord() {
        assertThat(folder.run("merge --date 2020-01-01 --input", folder.write("in pwd=1/a.csv", "id\n1\n")))
                .contains("1 added");
    }
}
