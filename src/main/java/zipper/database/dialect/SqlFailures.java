package zipper.database.dialect;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.Set;
import zipper.diagnostics.Failure;
import zipper.settings.DatabaseSettings;
import zipper.settings.Setting;
import zipper.sql.Login;
import zipper.sql.MySqlLogin;

/** Words what a database or its driver has thrown, and gives it its exit code. */
record SqlFailures(DatabaseSettings settings) {
    /** MySQL's numbers for a missing right, an unknown database and a server that is read-only. */
    private static final Set<Integer> DENIALS = Set.of(1044, 1045, 1049, 1142, 1143, 1227, 1290, 1792, 1836);

    /** Its numbers for a check, a column with no default, and a value that was cut, which have no state of their own. */
    private static final Set<Integer> OBJECTIONS = Set.of(3819, 4025, 1364, 1265, 1366, 1526);

    static boolean isLocked(Exception failure) {
        return String.valueOf(failure.getMessage()).contains("Could not set lock on file");
    }

    private String cause(Exception failure) {
        return Login.cause(failure, settings.url(), settings.account());
    }

    Failure ofLogin(Exception failure) {
        String remedy = failure instanceof SQLException sql ? MySqlLogin.remedyFor(sql, Setting.TABLE_URL) : null;
        return remedy == null && Login.isOutage(failure)
                ? Failure.machine(
                        settings + " cannot be reached: " + cause(failure),
                        "Try again when it is up, or check the address in table-url.")
                : Failure.usage(
                        settings + " cannot be opened: " + cause(failure),
                        requireNonNullElse(remedy, "Check table-url, table-user and table-password."));
    }

    Failure of(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        String cause = cause(failure).replaceFirst("(?s)\\s*LINE \\d+:.*", "");
        if (Login.isOutage(failure)) {
            return Failure.machine("the session with " + settings + " broke off: " + cause, "Run the command again.");
        }
        if (cause.contains("row-level security")) {
            return Failure.refused(
                    "a policy may hide rows from zipper: " + cause,
                    "zipper must see every row. Log in as the table's owner, or give the user BYPASSRLS.");
        }
        if (state.matches("2[237].*|4[45].*|P0.*|54.*|55000")
                || OBJECTIONS.contains(failure.getErrorCode())
                || cause.matches("(?s).*(Constraint|Conversion) Error.*|.*constraint violation.*")) {
            return Failure.refused(
                    "the database refuses the change: " + cause,
                    "Correct the input, or what the database names. Nothing is changed.");
        }
        if (state.matches("42.*|28.*|3[DF].*|25006|0A.*")
                || DENIALS.contains(failure.getErrorCode())
                || cause.matches("(?s).*(Catalog|Binder|Dependency) Error.*")) {
            return Failure.usage(
                    "the database refuses zipper's request: " + cause,
                    "Check table and table-url, and that table-user has the rights which the manual's page on databases lists.");
        }
        return Failure.machine("the database failed: " + cause, "Run the command again.");
    }
}
