package zipper.files;

import zipper.suite.TableSuite;

class FolderSuiteTest extends TableSuite {
    FolderSuiteTest() {
        super(new TextFixture(true), new Effort(16, 2, true));
    }
}
