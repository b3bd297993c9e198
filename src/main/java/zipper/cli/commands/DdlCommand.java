package zipper.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import zipper.cli.options.Flags;
import zipper.diagnostics.Failure;

final class DdlCommand extends Command {

    DdlCommand() {
        super(
                "ddl",
                Kind.OTHER,
                "Print a Hive CREATE EXTERNAL TABLE that reads the table. It warns of anything that Hive would misread.",
                "zipper ddl > orders.sql",
                Flags.OUTPUT);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        if (!invocation.settings().engine().keepsFiles) {
            throw Failure.usage(
                    "ddl describes a table's files to Hive, but this table is in a database or a catalog already.",
                    "Ask that for the table's definition.");
        }
        String statement = invocation.fileEngine(invocation.settings()).ddl();
        invocation.requireHarmlessOutput();
        if (invocation.outputs().name().isStructured()) {
            throw Failure.usage("ddl writes SQL, but --output names another format.", "End the name in .sql.");
        }
        invocation.outputs().write(out -> out.write(statement.getBytes(UTF_8)));
    }
}
