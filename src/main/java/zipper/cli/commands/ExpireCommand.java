package zipper.cli.commands;

import java.io.IOException;
import zipper.cli.options.Option;
import zipper.cli.options.When;
import zipper.engine.Expire;

final class ExpireCommand extends Command {
    private static final Option<When> BEFORE = Option.requiredDate("--before", "The first day whose history stays.");
    private static final Option<Boolean> KEEP_ROWS = Option.toggle("Trim the ledger alone.", "--keep-rows");

    ExpireCommand() {
        super(
                "expire",
                Kind.WRITES,
                "Drop the history before a day. That is the versions that had ended, and the ledger's earlier loads. Nothing up to that day can be mended afterwards.",
                "zipper expire --before 2015-01-01 --dry-run",
                BEFORE,
                KEEP_ROWS);
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        long time = invocation.flags().get(BEFORE).first(invocation.table());
        invocation.change(
                false,
                committer -> invocation.report(new Expire(committer, invocation.settings(), invocation.force())
                        .run(time, invocation.flags().get(KEEP_ROWS))));
    }
}
