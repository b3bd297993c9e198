package zipper.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine;

final class CompletionCommand extends Command {
    CompletionCommand() {
        super("completion", Kind.OTHER, "Print the completion script for bash and zsh.", "source <(zipper completion)");
    }

    @Override
    void run(Invocation invocation) throws IOException {
        CommandLine root = new CommandLine(Grammar.root());
        Command.all().forEach(command -> root.addSubcommand(command.name, Grammar.spec(command)));
        invocation.surroundings().print(AutoComplete.bash("zipper", root));
    }
}
