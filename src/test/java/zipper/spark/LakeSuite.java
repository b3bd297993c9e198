package zipper.spark;

import java.util.List;
import org.junit.jupiter.api.Tag;
import zipper.spark.catalog.Lake;
import zipper.suite.TableSuite;

/**
 * Each crash costs seconds here, and all commands commit in one of a few ways. So only one command of each way is crashed,
 * unless Maven is given -DeveryCrash.
 */
@Tag("slow")
@Tag("spark")
abstract class LakeSuite extends TableSuite {
    LakeSuite(Lake lake) {
        super(new LakeFixture(lake), new Effort(2, 1, false));
    }

    @Override
    protected boolean crashes(String change) {
        return Boolean.getBoolean("everyCrash")
                || List.of("first merge", "empty merge", "redo", "erase").contains(change);
    }
}
