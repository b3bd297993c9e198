package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types a page's {@code console} blocks into one shell, beside a copy of the samples, and expects what they show. */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)$");

    private static final String SECONDS = "(?<=\"seconds\":)[0-9.]+";

    @TempDir
    Path path;

    static List<Path> pagesWithCommands() throws IOException {
        return ManualTest.pages().stream()
                .filter(page -> BLOCK.matcher(ManualTest.text(page)).find())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void showsWhatItsCommandsPrint(Path page) throws IOException {
        String shown = BLOCK.matcher(ManualTest.text(page))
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
