package zipper.input.feed;

import java.util.List;
import zipper.diagnostics.Failure;
import zipper.settings.TextSettings;
import zipper.text.Dialect;

/**
 * What the top of a text file shows of the rest.
 *
 * @param place the file and, if it has a header, that line
 * @param names as the file or the settings spell them; none if the file holds nothing
 * @param narrowest how few fields a row may have
 * @param widest how many, counting unnamed empty ones at its end
 * @param lead 1 if a delimiter starts every row, so that an empty field comes before the first column; else 0
 * @param firstRow the index at which the rows start
 */
record TextShape(String place, Dialect dialect, List<String> names, int narrowest, int widest, int lead, int firstRow) {
    static Failure undecodable(String name, long line, TextSettings settings) {
        return Failure.refused(
                name + ":" + line + ": these bytes are not " + settings.encoding() + ".",
                "Set input-encoding to the file's encoding, such as GBK, UTF-16 or windows-1252.");
    }
}
