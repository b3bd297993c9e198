/** What zipper remembers about a table besides its rows, and the stored form of that. */
@NullMarked
package zipper.ledger;

import org.jspecify.annotations.NullMarked;
