package zipper.local;

import java.io.Closeable;
import java.io.IOException;
import zipper.history.Listings;
import zipper.history.Outcome;
import zipper.history.Tally;
import zipper.spill.Entry;
import zipper.spill.KeyGroups;
import zipper.text.Bytes;

/** What the ledger knows of single keys while one rule runs: the loads that listed each, its deletes and its steps. */
public interface KeyHistory extends Closeable {

    /** Tests the packed key that some bytes start with, on one thread. */
    interface KeyTest {
        boolean test(Bytes bytes, int keyLength);
    }

    /** Adds the keys of the loads that the rule takes out. It concerns them though the input may lack them. */
    void listTakenOut(KeyGroups into) throws IOException;

    /** Gets ready to be asked about these keys, and no others. */
    void fetch(KeyTest concerned) throws IOException;

    View newView();

    /** Stages the new load's steps, and the remembered deletes if they have changed. */
    void stage(Tally tally) throws IOException;

    /** One thread's keys, until it delivers them. */
    interface View {
        /** All but what the input says. {@code key} is any entry of the key. */
        Listings recall(Entry key);

        void keep(Entry key, Outcome outcome);

        void deliver() throws IOException;
    }
}
