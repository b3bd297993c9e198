package zipper.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;

final class HelpCommand extends Command {
    HelpCommand() {
        super("help", Kind.OTHER, "Explain a command, or with `settings` list every setting.", "zipper help merge");
    }

    @Override
    List<ArgSpec> arguments() {
        return List.of(Flags.words("TOPIC", "0..1", "A command, or settings."));
    }

    @Override
    void run(Invocation invocation) throws IOException {
        List<String> words = invocation.flags().words();
        invocation.surroundings().print(words.isEmpty() ? Help.overview() : about(words.get(0)));
    }

    private static String about(String topic) {
        return topic.equals("settings")
                ? Help.settings()
                : Command.all().stream()
                        .filter(command -> command.name.equals(topic))
                        .findFirst()
                        .map(Help::of)
                        .orElseThrow(() -> Grammar.unknownCommand(topic));
    }
}
