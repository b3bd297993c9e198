package zipper.spark;

import zipper.spark.catalog.Lake;

class DeltaSuiteTest extends LakeSuite {
    DeltaSuiteTest() {
        super(Lake.DELTA);
    }
}
