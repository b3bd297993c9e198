package zipper.input.changelog;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonToken;
import java.math.BigInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import zipper.input.feed.HeldRows;
import zipper.schema.JsonText;
import zipper.schema.Numbers;
import zipper.schema.Spelling;

/**
 * Gives the values of one type their one spelling.
 *
 * @param type as SQL names it
 * @param spelling throws for a value that is not of the type; null for a type that zipper cannot decode
 */
record Decoder(String type, @Nullable Function<JsonElement, String> spelling) {
    static final Decoder TEXT = ofText(HeldRows.TEXT, text -> text);
    static final Decoder JSON = ofText("JSON", JsonText::compact);
    static final Decoder WHOLE_NUMBER = ofText("BIGINT", text -> new BigInteger(text).toString());
    static final Decoder FLOAT = ofText("DOUBLE", text -> Numbers.shortest(Float.parseFloat(text)));
    static final Decoder DOUBLE = ofText("DOUBLE", text -> Numbers.shortest(Double.parseDouble(text)));
    static final Decoder BOOLEAN = ofText("BOOLEAN", text -> requireNonNull(Spelling.truth(text)));

    /** For values that are no object and no array. */
    static Decoder ofText(String type, UnaryOperator<String> spelling) {
        return new Decoder(
                type, value -> spelling.apply(value.getAsJsonPrimitive().getAsString()));
    }

    static Decoder unknown(String type) {
        return new Decoder(type, null);
    }

    /** For a value that is not NULL, in a message that gives no types. */
    static String asItCame(JsonElement value) {
        return value.isJsonPrimitive() ? value.getAsString() : value.toString();
    }

    static String typeOf(JsonElement value) {
        return HeldRows.typeOf(
                !(value instanceof JsonPrimitive plain)
                        ? JsonToken.BEGIN_OBJECT
                        : plain.isNumber()
                                ? JsonToken.NUMBER
                                : plain.isBoolean() ? JsonToken.BOOLEAN : JsonToken.STRING);
    }
}
