package zipper.cli.commands;

import java.util.List;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.settings.Setting;

/** A command that reads an input. */
abstract class LoadingCommand extends Command {
    LoadingCommand(String name, String description, String example, Option<?>... options) {
        super(name, Kind.WRITES, description, example, options);
    }

    @Override
    public List<Setting> mainSettings() {
        return List.of(Setting.TABLE, Setting.KEY, Setting.INPUT, Setting.MODE);
    }

    @Override
    Setting.Need need(Flags flags) {
        return Setting.Need.NIGHTLY_INPUT;
    }
}
