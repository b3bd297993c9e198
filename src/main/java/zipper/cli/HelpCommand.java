package zipper.cli;

import java.io.IOException;
import java.util.List;
import zipper.cli.commands.Command;
import zipper.cli.commands.Invocation;
import zipper.cli.options.Option;

final class HelpCommand extends Command {
    private static final Option<List<String>> TOPIC = Option.words("TOPIC", "0..1", "A command, settings, or guards.");

    HelpCommand() {
        super(
                "help",
                Kind.OTHER,
                "Explain a command, or list the `settings` or the `guards`.",
                "zipper help merge",
                TOPIC);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        List<String> words = invocation.get(TOPIC);
        invocation.environment.print(words.isEmpty() ? Help.overview() : about(words.get(0)));
    }

    private static String about(String topic) {
        if (topic.equals("guards")) {
            return Help.guards();
        }
        return topic.equals("settings")
                ? Help.settings()
                : Grammar.COMMANDS.stream()
                        .filter(command -> command.name.equals(topic))
                        .findFirst()
                        .map(Help::of)
                        .orElseThrow(() -> Grammar.unknownCommand(topic));
    }
}
