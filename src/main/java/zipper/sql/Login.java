package zipper.sql;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.lang3.exception.ExceptionUtils;
import zipper.diagnostics.Passwords;
import zipper.settings.Database;

/** Logs in to a database, with these options for its driver. */
public interface Login {
    Connection at(String url, Map<String, String> options) throws SQLException;

    static Login as(Database account) {
        return (url, given) -> {
            Properties options = new Properties();
            options.putAll(given);
            Map.of("user", account.user(), "password", account.password()).forEach((option, value) -> {
                if (!value.isEmpty()) {
                    options.put(option, value);
                }
            });
            return Drivers.accepting(url, account.classPath()).connect(url, options);
        };
    }

    /** The failure's words on one line, with no password. A driver may quote the URL, or a part of it. */
    static String cause(Exception failure, String url, Database account) {
        List<String> secrets = new ArrayList<>(List.of(account.password()));
        Passwords.replaced(url, password -> {
            secrets.add(password);
            return "";
        });
        String cause = String.valueOf(failure.getMessage()).replaceAll("\\s*\\n\\s*", " ");
        for (String secret : secrets) {
            cause = secret.isEmpty() ? cause : cause.replace(secret, "***");
        }
        return cause;
    }

    /** Whether a retry can help: the connection is lost, or the server is busy, stopping or starting. */
    static boolean isOutage(Exception failure) {
        String state = failure instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
        // PostgreSQL's 08004 is a login that lacks its password.
        return state.matches("08(?!004).*|40.*|53.*|57.*|58.*|70100")
                || failure instanceof SQLTimeoutException
                || failure instanceof SQLRecoverableException
                || String.valueOf(failure.getMessage()).contains("Too many connections")
                || (!state.startsWith("28") && ExceptionUtils.indexOfType(failure, IOException.class) >= 0);
    }
}
