package zipper.cli;

import java.io.IOException;

final class UndoCommand extends Command {
    UndoCommand() {
        super("undo", Kind.WRITES, "Go back to before the last change; one step.", "zipper undo");
    }

    @Override
    void run(Invocation invocation) throws IOException {
        invocation.change(
                false, table -> invocation.report(invocation.generations(table).undo()));
    }
}
