/** What a command asks of an engine, and the steps that all engines share: adoption, retries, guards and reports. */
@NullMarked
package zipper.engine;

import org.jspecify.annotations.NullMarked;
