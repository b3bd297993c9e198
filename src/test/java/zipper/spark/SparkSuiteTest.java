package zipper.spark;

import org.junit.jupiter.api.Tag;
import zipper.suite.TableSuite;

@Tag("slow")
@Tag("spark")
class SparkSuiteTest extends TableSuite {
    SparkSuiteTest() {
        super(new SparkFixture(false), new Effort(2, 1, false));
    }
}
