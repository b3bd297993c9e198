package zipper.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine;
import zipper.cli.commands.Command;
import zipper.cli.commands.Invocation;

final class CompletionCommand extends Command {
    CompletionCommand() {
        super("completion", Kind.OTHER, "Print the completion script for bash and zsh.", "source <(zipper completion)");
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        CommandLine root = new CommandLine(Grammar.root());
        Grammar.COMMANDS.forEach(command -> root.addSubcommand(command.name, Grammar.spec(command)));
        invocation.environment.print(AutoComplete.bash("zipper", root));
    }
}
