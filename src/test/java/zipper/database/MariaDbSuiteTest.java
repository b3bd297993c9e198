package zipper.database;

import org.junit.jupiter.api.Tag;

@Tag("databases")
class MariaDbSuiteTest extends DatabaseSuite {
    MariaDbSuiteTest() {
        super(new TestSchema(Server.MARIADB, "suite"), 4);
    }
}
