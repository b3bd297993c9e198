package zipper.diagnostics;

import java.io.Serializable;

/** One thing that a run saw, and that trips a guard unless the user has passed it. */
public record Doubt(Guard guard, String problem, String remedy) implements Serializable {
    /** The same doubt with a place, such as a file and line, in front. */
    public Doubt at(String place) {
        return new Doubt(guard, place + ": " + problem, remedy);
    }
}
