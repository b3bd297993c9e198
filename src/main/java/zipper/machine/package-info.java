/** What a run takes from the machine: locks, permissions, and files that appear whole. */
@NullMarked
package zipper.machine;

import org.jspecify.annotations.NullMarked;
