package zipper.database;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DuckDbTableTest extends TableCases {
    @Override
    Server server() {
        return Server.DUCKDB;
    }

    @Test
    void theSourceMayLieInTheSameFile() {
        db.run("CREATE TABLE source AS SELECT 1 id, 'a' v");
        use("input = '" + db.url + "'", "input-query = 'FROM source'", "time-zone = 'UTC'");
        folder.run("merge --date 2020-01-01");
        assertThat(rows()).containsExactly("1,a,1,-");
    }

    @Test
    void onlyALoadCreatesTheFileAndNoAnswerReplacesIt() {
        folder.configure("table-url = 'jdbc:duckdb:dw.data'", "table = 't'");
        folder.fails(5, "verify");
        folder.fails(5, "undo");
        folder.merge(1, "id\n1\n", "--dry-run");
        assertThat(path.resolve("dw.data")).doesNotExist();
        folder.merge(1, "id\n1\n");
        assertThat(folder.fails(2, "asof --output dw.data")).contains("would overwrite");
    }

    @Test
    void initWritesNoPassword() {
        folder.run(
                "init -c other.toml --table t --key id --table-url jdbc:postgresql://db/dw?password=hush --table-password hush");
        assertThat(folder.read("other.toml"))
                .contains("{env:ZIPPER_TABLE_PASSWORD}")
                .doesNotContain("hush");
        assertThat(folder.fails(2, "init -c third.toml --table t --key id --table-user etl"))
                .contains("table-url");
    }
}
