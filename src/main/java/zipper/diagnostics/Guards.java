package zipper.diagnostics;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;

/** The one place that judges doubts and words the refusal. {@code allow} passes some guards, and {@code --force} all. */
public record Guards(Set<Guard> allowed, boolean force) {
    public boolean allows(Guard guard) {
        return allowed.contains(guard);
    }

    /** Throws if any guard trips, and lists them all. Either way the doubts are settled, and cleared. */
    public void judge(Doubts doubts) {
        List<Guard> tripped = tripped(doubts);
        try {
            if (!tripped.isEmpty() && !force) {
                throw new Failure(tripped.get(0).kind(), refusal(tripped, doubts)).of(tripped);
            }
            for (Guard guard : tripped) {
                Log.tell("--force passes the guard " + guard.label() + ": "
                        + doubts.of(guard).first().get(0).problem());
            }
        } finally {
            doubts.clear();
        }
    }

    /** Does some work. If that fails, the message also lists the guards that had tripped, which may be the cause. */
    public <T> T listing(Doubts doubts, IOSupplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (Failure failure) {
            List<Guard> tripped = force ? List.of() : tripped(doubts);
            if (tripped.isEmpty()) {
                throw failure;
            }
            // Waiting for the input would not help.
            throw new Failure(
                            failure.kind() == Failure.Kind.NO_INPUT
                                    ? tripped.get(0).kind()
                                    : failure.kind(),
                            Stream.concat(failure.lines().stream(), refusal(tripped, doubts).stream())
                                    .toList())
                    .of(tripped);
        }
    }

    private List<Guard> tripped(Doubts doubts) {
        return doubts.guards().stream().filter(guard -> !allows(guard)).toList();
    }

    private static List<String> refusal(List<Guard> tripped, Doubts doubts) {
        List<String> lines = new ArrayList<>();
        for (Guard guard : tripped) {
            List<Doubt> examples = doubts.of(guard).first();
            examples.forEach(doubt -> lines.add("guard " + guard.label() + ": " + doubt.problem()));
            if (doubts.of(guard).total() > examples.size()) {
                lines.add("There are " + doubts.of(guard).total() + " such cases in all.");
            }
            examples.stream().map(Doubt::remedy).distinct().forEach(lines::add);
        }
        lines.add("If nothing is wrong, pass --force for this run, or set allow = "
                + Wording.array(tripped.stream().map(Guard::label).toList()) + " for every run.");
        return lines;
    }
}
