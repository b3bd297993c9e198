package zipper.text;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;

/** Reads pieces as one stream, and asks for each only when the one before it is used up. */
public final class Pieces {
    private Pieces() {}

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else
    public static InputStream joined(BooleanSupplier hasMore, IOSupplier<byte[]> next) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return hasMore.getAsBoolean();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream(Uncheck.get(next));
            }
        });
    }
}
