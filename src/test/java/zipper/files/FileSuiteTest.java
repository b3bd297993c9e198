package zipper.files;

import zipper.suite.TableSuite;

class FileSuiteTest extends TableSuite {
    FileSuiteTest() {
        super(new TextFixture(false), new Effort(24, 2, true));
    }
}
