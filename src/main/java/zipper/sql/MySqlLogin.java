package zipper.sql;

import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import zipper.settings.Setting;

/** Has MariaDB's driver log in with a URL that was written for MySQL's, which uses TLS if the server offers it. */
public final class MySqlLogin {
    private static final String NO_TLS = "ssl not enabled in the server";

    private MySqlLogin() {}

    public static Connection connect(String url, Login login) throws SQLException {
        String address = url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        Map<String, String> given = options(url);
        String mode = given.get("sslmode");
        String tls = given.getOrDefault("usessl", "");
        String verify = given.getOrDefault("verifyservercertificate", "");
        if (address.equals(url) || (mode == null ? isOff(tls) : !mode.equals("preferred"))) {
            return login.at(address, Map.of());
        }
        // MariaDB's driver has always checked the certificate under useSSL=true.
        if (mode == null && given.containsKey("usessl") && !isOff(verify)) {
            return login.at(address, Map.of("sslMode", "verify-full"));
        }
        String bare = address.replaceAll("(?i)(?<=[?&])(sslMode|useSSL)(=[^&]*)?(&|$)", "");
        if (isOn(verify)) {
            return login.at(bare, Map.of("sslMode", "verify-ca"));
        }
        if (isOn(given.getOrDefault("requiressl", ""))) {
            return login.at(bare, Map.of("sslMode", "trust"));
        }
        // Under TLS the password would go to a server that need not have this key.
        if (mode == null && tls.isEmpty() && given.containsKey("serverrsapublickeyfile")) {
            return login.at(bare, Map.of());
        }
        try {
            // With a list of hosts the driver would try so often that the server blocks this machine.
            return login.at(bare, Map.of("sslMode", "trust", "retriesAllDown", "1"));
        } catch (SQLException failure) {
            if (!says(failure, NO_TLS)) {
                throw failure;
            }
            return login.at(bare, Map.of());
        }
    }

    /** Null unless TLS, or the lack of it, is why the login failed. */
    public static @Nullable String remedyFor(SQLException failure, Setting url) {
        if (says(failure, NO_TLS)) {
            return "The URL in " + url.label() + " demands TLS. Turn it on in the server, or take that option out.";
        }
        if (says(failure, "RSA public key is not available")) {
            return "This login needs TLS or the server's key. Add sslMode=REQUIRED or serverRsaPublicKeyFile=FILE to the URL in "
                    + url.label() + ".";
        }
        if (says(failure, "Self signed certificates")
                || says(failure, "hostname verification failed")
                || ExceptionUtils.indexOfType(failure, CertificateException.class) >= 0) {
            return "Name the server's certificate authority with serverSslCert=FILE in the URL in " + url.label()
                    + ". With sslMode=REQUIRED in place of its other TLS options, the certificate is not checked.";
        }
        return ExceptionUtils.indexOfType(failure, SSLHandshakeException.class) >= 0 && says(failure, "protocol")
                ? "The server offers no version of TLS that Java takes. Update it, or add sslMode=DISABLED to the URL in "
                        + url.label() + "."
                : null;
    }

    /** All in lower case. */
    private static Map<String, String> options(String url) {
        Map<String, String> options = new HashMap<>();
        for (String option : StringUtils.split(StringUtils.substringAfter(url.toLowerCase(Locale.ROOT), '?'), '&')) {
            options.put(StringUtils.substringBefore(option, '='), StringUtils.substringAfter(option, '='));
        }
        return options;
    }

    private static boolean isOn(String value) {
        return value.matches("true|yes|1");
    }

    private static boolean isOff(String value) {
        return value.matches("false|no|0");
    }

    private static boolean says(SQLException failure, String words) {
        return ExceptionUtils.stream(failure)
                .anyMatch(cause -> String.valueOf(cause.getMessage()).contains(words));
    }
}
