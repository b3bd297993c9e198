package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types a page's {@code console} blocks into one shell, beside a copy of the samples, and expects what they show. */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)$");

    private static final String SECONDS = "(?<=\"seconds\":)[0-9.]+";

    @TempDir
    Path path;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/README.zh-CN.md",
                "docs/commands.md",
                "docs/guards.md",
                "docs/inputs.md",
                "docs/warehouse.md",
                "docs/recipes.md",
                "docs/sources.md",
                "docs/change-feeds.md",
                "docs/partitions.md",
                "docs/importing.md",
                "docs/scheduling.md",
                "docs/mending.md",
                "docs/from-hive-sql.md"
            })
    void showsWhatItsCommandsPrint(String page) throws IOException {
        String shown = BLOCK.matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        String script = COMMAND.matcher(shown)
                .results()
                .map(command -> "cat <<'TYPED'\n" + command.group() + "\nTYPED\n" + command.group(1) + "\n")
                .collect(Collectors.joining());

        assertThat(script).contains("zipper ");
        assertThat(new Shell(path)
                        .run("cp -R \"$CHECKOUT/samples\" .; set +e\n" + script + "true")
                        .replaceAll(SECONDS, ""))
                .isEqualTo(shown.replaceAll(SECONDS, ""));
    }
}
