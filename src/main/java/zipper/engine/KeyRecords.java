package zipper.engine;

import java.io.IOException;
import zipper.ledger.ErasedKeys;

/** The ledger's files about single keys: those that an increment listed, a load's steps, and the remembered deletes. */
public interface KeyRecords {

    boolean isIntact(String file) throws IOException;

    /** Stages a file less the erased keys under a new name. False if it has none of them. */
    boolean stageWithout(ErasedKeys erased, String file, String name) throws IOException;
}
