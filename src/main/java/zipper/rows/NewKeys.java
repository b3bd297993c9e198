package zipper.rows;

import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import zipper.diagnostics.Doubt;
import zipper.diagnostics.Doubts;
import zipper.diagnostics.Guard;
import zipper.history.Row;
import zipper.schema.Names;
import zipper.schema.Respelling;
import zipper.settings.Settings;
import zipper.text.SkippedLines;

/**
 * Looks over the keys of an input that have no version for its rule to meet. Such a key is a doubt if it is also new to
 * the table, which the caller finds out for the few that are kept here.
 */
public final class NewKeys implements Serializable {
    private static final long serialVersionUID = 1;
    /** Of the open keys that share a hash, one example is enough, and it is among the first few. */
    public static final int MOST_SPELLINGS = 16;

    private static final int MOST_KEPT = 1000;
    private static final Pattern TOTALS = Pattern.compile("(?iu)[-*=#\\s]*((grand|sub|overall)[- ]?)?"
            + "(total[es]?|totaal|sum[am]?|somm[ae]|summ(ary|e|a)|gesamt(summe|ergebnis)?|итого|всего|[合总總小共累]\\h*[计計]|总\\h*和|汇\\h*总|匯總|総計|합계|총계)"
            + "( (result|g[eé]n[eé]ral|geral))?( ?\\(.*\\))?[\\s:：*.]*");

    /** What may stand around a field, as a pattern for skip-lines. */
    private static final String BETWEEN_FIELDS = "[\\s\",;|\\x01]";

    private final Settings settings;
    private final Layout layout;
    private final LinkedHashMap<Row, Doubt> kept = new LinkedHashMap<>();
    private boolean overflowed;

    public NewKeys(Settings settings, Layout layout) {
        this.settings = settings;
        this.layout = layout;
    }

    /**
     * Keeps the key if it seems to be another spelling, or to have lost digits.
     *
     * @param unlisted open keys that the input does not list, among which the key's other spellings are
     * @param resemblesErased whether it is another spelling of an erased key
     * @param place its file and line and a colon, where rows have them
     */
    public void check(Row key, Collection<Row> unlisted, boolean resemblesErased, Supplier<String> place) {
        Row folded = Respelling.folded(key);
        Row stored = unlisted.stream()
                .filter(other -> Respelling.folded(other).equals(folded))
                .findFirst()
                .orElse(null);
        if (stored != null) {
            add(
                    key,
                    Guard.RESPELLED_KEYS,
                    place,
                    "is new, and the open key " + layout.quote(stored) + " differs only in its spelling.",
                    new SpellingAdvice(settings).forKeys(stored, key));
        } else if (resemblesErased) {
            add(
                    key,
                    Guard.RESPELLED_KEYS,
                    place,
                    "differs from an erased key only in its spelling.",
                    "If it is the same key, erase this spelling too. If such keys are distinct, allow this guard.");
        } else if (parts(key).anyMatch(Respelling::hasExponent)) {
            add(
                    key,
                    Guard.RESPELLED_KEYS,
                    place,
                    "looks like a long number whose last digits a spreadsheet has dropped.",
                    "Export the keys again, as text.");
        }
    }

    /** For the key of a file's last row. */
    public void checkLast(Row key, Supplier<String> place) {
        parts(key)
                .map(Names::trimmed)
                .filter(part -> TOTALS.matcher(part).matches())
                .findFirst()
                .ifPresent(word -> add(
                        key,
                        Guard.TOTALS_ROW,
                        place,
                        "is new, and its row is the last, so it may be a row of totals.",
                        "To leave it out, set skip-lines = ['" + BETWEEN_FIELDS + "*" + SkippedLines.literally(word)
                                + "(" + BETWEEN_FIELDS + ".*)?'], or another pattern that matches that line."));
    }

    private static Stream<String> parts(Row key) {
        return Stream.of(key.toArray()).filter(Objects::nonNull);
    }

    private void add(Row key, Guard guard, Supplier<String> place, String problem, String remedy) {
        if (!settings.allowed().contains(guard)) {
            keep(key, guard.doubt(place.get() + "the key " + layout.quote(key) + " " + problem, remedy));
        }
    }

    private void keep(Row key, Doubt doubt) {
        if (kept.size() < MOST_KEPT) {
            kept.putIfAbsent(key, doubt);
        } else {
            overflowed = true;
        }
    }

    public void addAll(NewKeys later) {
        later.kept.forEach(this::keep);
        overflowed |= later.overflowed;
    }

    public Set<Row> keys() {
        return Collections.unmodifiableSet(kept.keySet());
    }

    /** {@code known} are those of {@link #keys} that the table has rows of. If too many were odd to keep, none is let off. */
    public void report(Set<Row> known, Doubts into) {
        kept.forEach((key, doubt) -> {
            if (overflowed || !known.contains(key)) {
                into.add(doubt);
            }
        });
    }
}
