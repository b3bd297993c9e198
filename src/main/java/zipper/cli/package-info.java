/** The command line: a small class a command, exit codes, and what a terminal shows. */
@NullMarked
package zipper.cli;

import org.jspecify.annotations.NullMarked;
