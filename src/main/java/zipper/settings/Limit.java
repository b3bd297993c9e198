package zipper.settings;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Objects;

/** A count or a percentage, kept as the user wrote it. {@code isSet} is false for a default. */
public record Limit(String text, boolean isSet) implements Serializable {
    public static final Limit NONE = new Limit("0", false);

    private static final String SHARE = "(100(\\.0+)?|\\d\\d?(\\.\\d+)?) ?%";

    static Limit share(RawSettings given, Setting setting) {
        if (!given.text(setting).matches(SHARE)) {
            throw given.invalid(setting, "Use a percentage from 0% to 100%, with its sign: \"25%\".");
        }
        return new Limit(given.text(setting), given.has(setting));
    }

    static Limit countOrShare(RawSettings given, Setting setting) {
        String text = Objects.toString(given.optional(setting), "0");
        if (!text.matches("\\d{1,15}|" + SHARE)) {
            throw given.invalid(setting, "Use a number of rows, or a percentage with its sign: \"0.5%\".");
        }
        return new Limit(text, given.has(setting));
    }

    public boolean isZero() {
        return number().signum() == 0;
    }

    public boolean isExceededBy(long part, long whole) {
        BigDecimal most = text.endsWith("%") ? number().multiply(BigDecimal.valueOf(whole, 2)) : number();
        return BigDecimal.valueOf(part).compareTo(most) > 0;
    }

    private BigDecimal number() {
        return new BigDecimal(text.replace("%", "").strip());
    }
}
