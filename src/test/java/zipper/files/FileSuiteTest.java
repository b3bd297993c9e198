package zipper.files;

import zipper.suite.TableSuite;

class FileSuiteTest extends TableSuite {
    FileSuiteTest() {
        super(new TextFixture(false), new Effort(16, 2, true));
    }
}
