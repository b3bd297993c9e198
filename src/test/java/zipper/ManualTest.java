package zipper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** The manual's pages hang together. */
class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(Files::isRegularFile).sorted())
                    .toList();
        }
    }

    static String text(Path page) {
        return Uncheck.get(() -> Files.readString(page));
    }

    private static Stream<String> anchors(Path page) {
        return text(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.replaceAll("^#+ |[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT));
    }

    @Test
    void everyLinkLeadsSomewhereAndEveryPageHasOne() throws IOException {
        Set<Path> linked = new HashSet<>();
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link : LINK.matcher(text(page)).results().toList()) {
                Path target = link.group(1).isEmpty()
                        ? page
                        : page.resolveSibling(link.group(1)).normalize();
                linked.add(target);
                if (Files.notExists(target)
                        || (link.group(2) != null && anchors(target).noneMatch(link.group(2)::equals))) {
                    broken.add(page + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
        assertThat(linked).containsAll(pages());
    }
}
