package zipper.spark;

import org.junit.jupiter.api.Tag;
import zipper.suite.TableSuite;

@Tag("slow")
@Tag("spark")
class SparkPartitionsSuiteTest extends TableSuite {
    SparkPartitionsSuiteTest() {
        super(new SparkFixture(true), new Effort(2, 1, false));
    }
}
