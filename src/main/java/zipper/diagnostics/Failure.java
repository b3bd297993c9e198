package zipper.diagnostics;

import java.util.ArrayList;
import java.util.List;

/** An error that is no bug. Its message gives the place, the cause and the remedy. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, at the grain that a scheduler acts on. */
    public enum Kind {
        MACHINE,
        USAGE,
        REFUSED,
        NO_INPUT,
        UNSOUND,
        LOCKED
    }

    private final Kind kind;
    private final ArrayList<String> lines;
    private final boolean ofWholeInput;
    private final ArrayList<Guard> guards = new ArrayList<>();

    /** Lines stay apart so that a line break inside a user's value can be shown escaped. */
    public Failure(Kind kind, List<String> lines) {
        this(kind, lines, false);
    }

    private Failure(Kind kind, List<String> lines, boolean ofWholeInput) {
        super(String.join("\n", lines));
        this.kind = kind;
        this.lines = new ArrayList<>(lines);
        this.ofWholeInput = ofWholeInput;
    }

    public Failure(Kind kind, String problem, String remedy) {
        this(kind, List.of(problem, remedy.strip()));
    }

    public static Failure machine(String problem, String remedy) {
        return new Failure(Kind.MACHINE, problem, remedy);
    }

    public static Failure usage(String problem, String remedy) {
        return new Failure(Kind.USAGE, problem, remedy);
    }

    public static Failure refused(String problem, String remedy) {
        return new Failure(Kind.REFUSED, problem, remedy);
    }

    /** For a value that shows that the whole input could be read two ways. */
    public static Failure ambiguous(String problem, String remedy) {
        return new Failure(Kind.REFUSED, List.of(problem, remedy), true);
    }

    public static Failure noInput(String problem) {
        return new Failure(Kind.NO_INPUT, problem, "Wait for it to arrive, or check the date and the input setting.");
    }

    public static Failure unsound(String problem, String remedy) {
        return new Failure(Kind.UNSOUND, problem, remedy);
    }

    /** The same failure with a place, such as a file and line, in front. */
    public Failure at(String place) {
        List<String> placed = new ArrayList<>(lines);
        placed.set(0, place + ": " + lines.get(0));
        return new Failure(kind, placed, ofWholeInput).of(guards);
    }

    Failure of(List<Guard> tripped) {
        guards.addAll(tripped);
        return this;
    }

    /** Those that tripped; none for a failure that --force cannot pass. */
    public List<Guard> guards() {
        return List.copyOf(guards);
    }

    /** Whether setting one row aside would answer it. */
    public boolean isOfOneRow() {
        return kind == Kind.REFUSED && !ofWholeInput;
    }

    public Kind kind() {
        return kind;
    }

    /** Its first line. */
    public String problem() {
        return lines.get(0);
    }

    public List<String> lines() {
        return List.copyOf(lines);
    }
}
