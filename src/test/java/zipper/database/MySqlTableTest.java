package zipper.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlTableTest extends ServerCases {
    @Override
    Server server() {
        return Server.MYSQL;
    }

    @Test
    void aLaxModeBendsNothingAndAStartThatUpdatesItselfStays() {
        db.run(
                "CREATE TABLE @t (id int unsigned, v tinytext CHARACTER SET latin1, e enum('a', 'B'), flag bit(1), "
                        + "link_start_date datetime NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, link_end_date datetime)");
        String lax = "--table-url " + db.url + "?sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES'";
        for (String row : List.of("-1,a,a,1", "1,東,a,1", "1," + "x".repeat(256) + ",a,1", "1,a,b,1", "1,a,a,2")) {
            assertThat(refusesMerge(3, 1, "id,v,e,flag\n" + row + "\n", lax))
                    .as(row)
                    .contains("in.csv:2");
        }
        folder.merge(1, "id,v,e,flag\n1,é\\',B,yes\n", lax);
        folder.merge(2, "id,v,e,flag\n1,b,a,0\n", lax);
        assertThat(folder.run("history 1"))
                .endsWith("1,é\\',B,true,2020-01-01,2020-01-01\n1,b,a,false,2020-01-02,9999-12-31\n");
    }

    @Test
    void aTableWithoutTransactionsIsOnlyRead() {
        db.run("CREATE TABLE @t (id int, " + DATES + ") ENGINE = MyISAM");
        folder.run("verify");
        assertThat(refusesMerge(2, 1, "id\n1\n")).contains("MyISAM", "InnoDB");
    }

    @Test
    void aNewTableGetsAPrimaryKeyWhereTheServerDemandsOne() {
        String demanding = "--table-url " + db.url
                + (server() == Server.MYSQL ? "?sessionVariables=sql_require_primary_key=1" : "");
        folder.merge(1, "id,v\n1,a\n", demanding);
        folder.merge(2, "id,v\n1,b\n", demanding);
        assertThat(rows()).containsExactly("1,a,1,1", "1,b,2,-");
    }
}
