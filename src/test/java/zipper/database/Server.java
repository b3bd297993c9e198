package zipper.database;

/** A database for tests. The servers are those that {@code .ci/databases} starts. */
enum Server {
    DUCKDB,
    POSTGRES,
    MARIADB,
    MYSQL;

    static final String PASSWORD = "open-sesame";

    boolean isMySql() {
        return this == MARIADB || this == MYSQL;
    }

    /** With no database for MySQL, since each test has its own. */
    String url() {
        return System.getenv("ZIPPER_TEST_" + name()).replaceFirst("/shop$", "/");
    }
}
