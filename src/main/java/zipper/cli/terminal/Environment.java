package zipper.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import zipper.diagnostics.Progress;
import zipper.machine.Host;

/**
 * The process that a run lives in. Tests pass their own.
 *
 * @param folder where relative paths start
 * @param hosts makes the local engine's host, given the progress display
 */
public record Environment(
        Path folder, OutputStream out, PrintStream err, Map<String, String> variables, Function<Progress, Host> hosts) {

    /** The launcher lists the streams that are terminals, since Java 17 cannot ask about one alone. */
    public boolean isTerminal(String stream) {
        return variables.getOrDefault("ZIPPER_TERMINAL", "").contains(stream);
    }

    /** In columns. The launcher asks the terminal. */
    public int width() {
        String columns = variables.getOrDefault("COLUMNS", "");
        return columns.matches("[1-9]\\d{0,3}") ? Integer.parseInt(columns) : 80;
    }

    public boolean wantsColour() {
        return variables.getOrDefault("NO_COLOR", "").isEmpty() && !"dumb".equals(variables.get("TERM"));
    }

    public void print(String text) throws IOException {
        OutputStream stdout = new Stdout(out);
        stdout.write(text.getBytes(UTF_8));
        stdout.flush();
    }
}
