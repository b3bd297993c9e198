package zipper.database;

import org.junit.jupiter.api.AfterAll;
import zipper.suite.TableSuite;

abstract class DatabaseSuite extends TableSuite {
    private final TestSchema schema;

    DatabaseSuite(TestSchema schema, int series) {
        super(new DatabaseFixture(schema), new Effort(series, 1, false));
        this.schema = schema;
    }

    @AfterAll
    void close() throws Exception {
        schema.close();
    }
}
