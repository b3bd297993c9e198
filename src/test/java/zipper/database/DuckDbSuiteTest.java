package zipper.database;

import org.junit.jupiter.api.Tag;

@Tag("databases")
class DuckDbSuiteTest extends DatabaseSuite {
    DuckDbSuiteTest() {
        super(new TestSchema(Server.DUCKDB, "suite"), 2);
    }
}
