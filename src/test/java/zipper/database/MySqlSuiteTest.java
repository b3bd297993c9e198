package zipper.database;

import org.junit.jupiter.api.Tag;

@Tag("databases")
class MySqlSuiteTest extends DatabaseSuite {
    MySqlSuiteTest() {
        super(new TestSchema(Server.MYSQL, "suite"), 4);
    }
}
