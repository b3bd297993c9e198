package zipper.spark;

import zipper.spark.catalog.Lake;

class IcebergSuiteTest extends LakeSuite {
    IcebergSuiteTest() {
        super(Lake.ICEBERG);
    }
}
