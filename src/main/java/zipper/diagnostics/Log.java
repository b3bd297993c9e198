package zipper.diagnostics;

import org.slf4j.LoggerFactory;

/** Logs through SLF4J. A normal night logs nothing, and so never pays for starting Logback. */
public final class Log {
    private static volatile boolean verbose;

    private Log() {}

    public static void beVerbose(boolean on) {
        verbose = on;
    }

    public static boolean isVerbose() {
        return verbose;
    }

    public static void warn(String message) {
        tell("warning: " + message);
    }

    /** For what is as it should be, and must be seen even under {@code --quiet}. */
    public static void tell(String message) {
        LoggerFactory.getLogger("zipper").warn("{}", Wording.shown(message));
    }

    public static void detail(String message) {
        if (verbose) {
            LoggerFactory.getLogger("zipper").debug("{}", Wording.shown(message));
        }
    }
}
