package zipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access is not widened where ls and cp are BusyBox's, which know nothing of access control lists. */
class AccessListsIT {
    private static final String MERGE =
            "PATH=$PWD/tools \"$CHECKOUT/scripts/zipper\" merge -q --input in.csv --date 2020-01-02";
    private static final String FILES = " t.csv .t.csv.zipper/ledger.json";
    private static final String LIST = "chmod 600 t.csv; setfacl -m u:4242:r t.csv; getfacl -cn t.csv";

    @TempDir
    Path path;

    private Shell shell;
    private Folder folder;

    @BeforeEach
    void loadOneNight() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/setfacl")));
        shell = new Shell(path);
        folder = new Folder(path).configure();
        folder.merge(1, "id,v\n1,a\n");
        folder.write("in.csv", "id,v\n1,b\n");
        // Without BusyBox, stand-ins do as it does: they refuse GNU's options, and show no +.
        folder.write("tools/ls", """
                #!/bin/sh
                case "$*" in *--[a-z]*) echo "unrecognized option" >&2; exit 1 ;; esac
                echo -rw-r----- 1 0 0
                """);
        shell.run("""
                cd tools; chmod +x ls; cp ls cp
                for tool in readlink locale grep head; do cp "$(command -v $tool)" .; done
                if box=$(command -v busybox); then cp "$box" ls; cp "$box" cp; fi
                """);
    }

    @Test
    void getfaclAndSetfaclKeepAList() throws IOException {
        String list = shell.run("cp /usr/bin/{get,set}facl tools; " + LIST);
        assertThat(shell.run(MERGE + "; getfacl -cn" + FILES)).isEqualTo(list.repeat(2));
        assertThat(folder.rows()).contains("1,b,2,-");
    }

    @Test
    void theyKeepAModeWithoutAListAlsoUnderAFoldersDefault() throws IOException {
        String plain = shell.run("cp /usr/bin/{get,set}facl tools; chmod 640 t.csv; getfacl -cn t.csv");
        assertThat(shell.run(MERGE + "; getfacl -cn" + FILES)).isEqualTo(plain.repeat(2));
        assertThat(shell.run("setfacl -dm u:4242:rwx .; " + MERGE.replace("-02", "-03") + "; getfacl -cn" + FILES))
                .isEqualTo(plain.repeat(2));
    }

    @Test
    void aListThatCannotBeCopiedStopsTheLoad() throws IOException {
        String list = shell.run("cp /usr/bin/getfacl tools; " + LIST);
        assertThat(shell.ends(1, MERGE)).contains("access control list", "t.csv", "Install");
        assertThat(shell.run("getfacl -cn t.csv")).isEqualTo(list);
        assertThat(folder.rows()).containsExactly("1,a,1,-");
    }

    @Test
    void whereNothingCanTellTheGroupGetsNoMoreThanEveryone() throws IOException {
        shell.run(LIST);
        assertThat(shell.run(MERGE))
                .contains("warning", "access control list", "Install")
                .hasLineCount(1);
        assertThat(shell.run("stat -c %a .t.csv.zipper" + FILES)).isEqualTo("700\n600\n600\n");
        assertThat(folder.rows()).contains("1,b,2,-");
    }

    @Test
    void anOrdinaryTableNeedsNoTool() throws IOException {
        assertThat(shell.run("chmod 644 t.csv; " + MERGE + "; stat -c %a" + FILES))
                .isEqualTo("644\n644\n");
        assertThat(folder.rows()).contains("1,b,2,-");
    }
}
