package zipper.database;

class MariaDbTableTest extends MySqlTableTest {
    @Override
    Server server() {
        return Server.MARIADB;
    }
}
