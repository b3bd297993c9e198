package zipper.database;

import org.junit.jupiter.api.Tag;

@Tag("databases")
class PostgresSuiteTest extends DatabaseSuite {
    PostgresSuiteTest() {
        super(new TestSchema(Server.POSTGRES, "suite"), 4);
    }
}
