package zipper.cli;

import java.io.IOException;

final class RedoCommand extends Command {
    RedoCommand() {
        super("redo", Kind.WRITES, "Go forward again after undo.", "zipper redo");
    }

    @Override
    void run(Invocation invocation) throws IOException {
        invocation.change(
                false, table -> invocation.report(invocation.generations(table).redo()));
    }
}
