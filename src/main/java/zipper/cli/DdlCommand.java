package zipper.cli;

import java.io.IOException;
import zipper.diagnostics.Failure;

final class DdlCommand extends Command {
    DdlCommand() {
        super("ddl", Kind.OTHER, "Print a Hive CREATE EXTERNAL TABLE that reads the table.", "zipper ddl > orders.sql");
    }

    @Override
    String details() {
        return "It warns of anything that Hive would misread.";
    }

    @Override
    void run(Invocation invocation) throws IOException {
        if (invocation.settings().spark() != null) {
            throw Failure.usage("on Spark the table is in the catalog already.", "Use SHOW CREATE TABLE.");
        }
        invocation
                .surroundings()
                .print(invocation.localEngine(invocation.settings()).ddl());
    }
}
