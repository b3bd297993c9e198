package zipper.input.changelog;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import zipper.history.Ticks;
import zipper.input.feed.HeldRows;
import zipper.time.TimeOfDay;

/** The types in a Kafka Connect schema, as Debezium uses them for PostgreSQL and MySQL. */
final class DebeziumTypes {
    /** PostgreSQL's infinities lie beyond this, whatever the unit. */
    private static final long ENDLESS = 9_223_372_036_000_000_000L;

    private static final Pattern PACKAGE =
            Pattern.compile("^(io\\.debezium|org\\.apache\\.kafka\\.connect)\\.(data|time)\\.");

    private DebeziumTypes() {}

    /** By column, from the schema of a whole event; none if there is no schema. */
    static Map<String, Decoder> of(@Nullable Message envelope) {
        Map<String, Decoder> decoders = new HashMap<>();
        fields(envelope)
                .filter(image -> image.textOrEmpty("field").matches("before|after"))
                .flatMap(DebeziumTypes::fields)
                .forEach(column -> decoders.computeIfAbsent(column.textOrEmpty("field"), name -> decoder(column)));
        return decoders;
    }

    private static Stream<Message> fields(@Nullable Message struct) {
        return Stream.ofNullable(struct)
                .flatMap(fields -> fields.list("fields").stream())
                .flatMap(field -> Stream.ofNullable(Message.of(field)));
    }

    private static Decoder decoder(Message column) {
        String type = column.textOrEmpty(column.text("name") == null ? "type" : "name");
        return switch (PACKAGE.matcher(type).replaceFirst("")) {
            case "int8", "int16", "int32", "int64", "Year" -> Decoder.WHOLE_NUMBER;
            case "float", "float32" -> Decoder.FLOAT;
            case "double", "float64" -> Decoder.DOUBLE;
            case "boolean" -> Decoder.BOOLEAN;
            case "string", "Enum", "EnumSet", "Xml", "Ltree", "ZonedTime" -> Decoder.TEXT;
            case "bytes" ->
                Decoder.ofText(
                        HeldRows.TEXT,
                        text -> HexFormat.of().formatHex(Base64.getDecoder().decode(text)));
            case "Json" -> Decoder.JSON;
            case "Uuid" -> Decoder.ofText("UUID", text -> text.toLowerCase(Locale.ROOT));
            case "Decimal" -> decimal(column);
            case "VariableScaleDecimal" -> new Decoder("NUMBER", DebeziumTypes::variableDecimal);
            case "Date" -> Decoder.ofText("DATE", DebeziumTypes::date);
            case "Time" -> time(ChronoUnit.MILLIS);
            case "MicroTime" -> time(ChronoUnit.MICROS);
            case "NanoTime" -> time(ChronoUnit.NANOS);
            case "Timestamp" -> timestamp(ChronoUnit.MILLIS);
            case "MicroTimestamp" -> timestamp(ChronoUnit.MICROS);
            case "NanoTimestamp" -> timestamp(ChronoUnit.NANOS);
            case "ZonedTimestamp" -> Decoder.ofText("TIMESTAMP WITH TIME ZONE", DebeziumTypes::instant);
            case "IsoDate" -> Decoder.ofText("DATE", DebeziumTypes::local);
            case "IsoTime" -> Decoder.ofText(HeldRows.TEXT, DebeziumTypes::local);
            case "IsoTimestamp" -> Decoder.ofText("TIMESTAMP", DebeziumTypes::local);
            default -> Decoder.unknown(type);
        };
    }

    private static Decoder decimal(Message column) {
        Message parameters = column.object("parameters");
        String scale = parameters == null ? "" : parameters.textOrEmpty("scale");
        if (parameters == null || !scale.matches("-?\\d{1,4}")) {
            return Decoder.unknown("Decimal with no scale");
        }
        int places = Integer.parseInt(scale);
        // The converter's decimal.format decides between base64 and a number.
        return new Decoder(
                "DECIMAL(" + parameters.textOrEmpty("connect.decimal.precision") + "," + scale + ")",
                value -> value.getAsJsonPrimitive().isNumber()
                        ? value.getAsBigDecimal()
                                .setScale(places, RoundingMode.UNNECESSARY)
                                .toPlainString()
                        : unscaled(value.getAsString(), places));
    }

    private static String variableDecimal(JsonElement value) {
        JsonObject parts = value.getAsJsonObject();
        return unscaled(
                parts.get("value").getAsString(),
                Short.parseShort(parts.get("scale").getAsString()));
    }

    private static String unscaled(String base64, int scale) {
        return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), scale).toPlainString();
    }

    private static String date(String days) {
        return inCalendar(LocalDate.ofEpochDay(Long.parseLong(days))).toString();
    }

    /** No other year has a spelling that zipper reads. */
    private static LocalDate inCalendar(LocalDate day) {
        Validate.inclusiveBetween(1, 9999, day.getYear());
        return day;
    }

    private static Decoder time(ChronoUnit unit) {
        return Decoder.ofText(HeldRows.TEXT, count -> TimeOfDay.text(Duration.of(Long.parseLong(count), unit)));
    }

    private static Decoder timestamp(ChronoUnit unit) {
        return Decoder.ofText("TIMESTAMP", text -> {
            long count = Long.parseLong(text);
            if (count > ENDLESS || count < -ENDLESS) {
                return count < 0 ? "-infinity" : "infinity";
            }
            LocalDateTime time = LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
            return Ticks.text(inCalendar(time.toLocalDate()).atTime(time.toLocalTime()));
        });
    }

    /** As {@link Schema.Form#INSTANT} has it. */
    private static String instant(String text) {
        return text.endsWith("infinity")
                ? text
                : Ticks.text(OffsetDateTime.parse(text)
                                .withOffsetSameInstant(ZoneOffset.UTC)
                                .toLocalDateTime()) + "Z";
    }

    /** These have no zone, though they are written with a Z. */
    private static String local(String text) {
        return TimeOfDay.withoutTrailingZeros(StringUtils.stripEnd(text, "Z").replace('T', ' '));
    }
}
