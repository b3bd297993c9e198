package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Flags;
import zipper.engine.Undo;
import zipper.settings.Setting;

/** Undo and redo. */
final class SwapCommand extends Command {
    SwapCommand(String name, String description) {
        super(name, Kind.WRITES, description, "zipper " + name);
    }

    @Override
    Setting.Need need(Flags flags) {
        return Setting.Need.TABLE;
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        invocation.change(
                false,
                committer -> invocation.report(
                        new Undo(committer, invocation.settings(), invocation.force()).run(name.equals("redo"))));
    }
}
