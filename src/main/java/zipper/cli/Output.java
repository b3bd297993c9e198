package zipper.cli;

import java.io.Closeable;
import zipper.engine.Answer;

/** An answer on its way to the user; complete once it is closed. */
interface Output extends Answer, Closeable {}
