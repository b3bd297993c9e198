package zipper.input.changelog;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Wording;

/** A JSON object of a message. A field of another type than is asked for counts as absent. */
record Message(JsonObject json) {

    boolean has(String field) {
        return json.has(field);
    }

    /** Also of a number or a boolean. */
    @Nullable
    String text(String field) {
        return json.get(field) instanceof JsonPrimitive value ? value.getAsString() : null;
    }

    String textOrEmpty(String field) {
        return Objects.toString(text(field), "");
    }

    @Nullable
    Message object(String field) {
        return of(json.get(field));
    }

    static @Nullable Message of(@Nullable JsonElement element) {
        return element instanceof JsonObject object ? new Message(object) : null;
    }

    List<JsonElement> list(String field) {
        return json.get(field) instanceof JsonArray array ? array.asList() : List.of();
    }

    /** For a count of such units since 1970. */
    @Nullable
    Instant time(String field, ChronoUnit unit) {
        try {
            String count = text(field);
            Instant time = count == null ? null : Instant.EPOCH.plus(Long.parseLong(count), unit);
            Validate.isTrue(time == null || time.atOffset(ZoneOffset.UTC).getYear() <= 9999);
            return time;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException noCount) {
            throw Failure.refused(
                    "the message's " + field + " is " + Wording.quoted(text(field)) + ", which is no time in "
                            + unit.toString().toLowerCase(Locale.ROOT) + " since 1970.",
                    "Give zipper the messages as the tool wrote them.");
        }
    }
}
