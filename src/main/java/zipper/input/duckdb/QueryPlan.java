package zipper.input.duckdb;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import zipper.sql.DuckDb;

/** What a query does, by DuckDB's plan for it. Where DuckDB cannot show the plan, it may do anything. */
final class QueryPlan {
    private static final String STAND_IN = "input_stand_in";
    private static final Pattern COLUMN = Pattern.compile("\\bc(\\d{1,6})\\b");
    private static final String ZONED = "WITH TIME ZONE";
    private static final String JSON = "\"alias\":\"JSON\"";
    private static final Pattern LONG_DECIMAL = Pattern.compile("\"width\":(1[6-9]|[23]\\d)");

    /** The functions that read the clock in the session's zone, though they take and give no value that has one. */
    private static final Set<String> CLOCKS =
            Set.of("current_date", "today", "current_localtime", "current_localtimestamp");

    /** The functions that hand a value on as it is. */
    private static final Set<String> PICKS =
            Set.of("struct_extract", "array_extract", "list_extract", "map_extract_value");

    private final DuckDb duck;
    private final boolean isKnown;

    /** The casts and the calls of functions. */
    private final List<JsonObject> steps;

    private final boolean walksJson;
    private final BitSet used = new BitSet();

    /** After {@link #standIn}. */
    QueryPlan(DuckDb duck, String query) throws SQLException {
        this.duck = duck;
        // Not optimized, since a conversion of a constant would be folded away.
        JsonObject plan = ask("json_serialize_plan", withoutFiles(query));
        this.isKnown = !plan.get("error").getAsBoolean();
        this.steps = find(plan, node -> text(node, "expression_class").matches("BOUND_(CAST|FUNCTION)"));
        this.walksJson = !find(plan, node -> text(node, "name").matches("json_(each|tree)"))
                .isEmpty();
        // This optimizer would see that the table is empty, and drop its scan.
        duck.run("SET disabled_optimizers = 'statistics_propagation'");
        JsonObject optimized = parse(
                "{\"plan\":" + duck.firstRow("EXPLAIN (FORMAT json) " + query).get(1) + "}");
        duck.run("RESET disabled_optimizers");
        for (JsonObject scan : find(optimized, node -> text(node, "Table").endsWith(STAND_IN))) {
            COLUMN.matcher(scan.toString()).results().forEach(column -> used.set(Integer.parseInt(column.group(1))));
        }
    }

    /** Makes {@code input} an empty table with these columns, since DuckDB cannot show the plan of every scan. */
    static void standIn(DuckDb duck, List<DuckDb.Column> columns, String rows) throws SQLException {
        duck.run("CREATE TABLE " + STAND_IN + " AS FROM " + DuckDb.numbered(rows, columns.size()) + " LIMIT 0");
        duck.run(columns.stream()
                .map(column -> DuckDb.identifier(column.name()))
                .collect(Collectors.joining(", ", "CREATE VIEW input(", ") AS FROM " + STAND_IN)));
    }

    /** DuckDB cannot show a scan of text, so empty tables stand in for the files that the query reads by itself. */
    private String withoutFiles(String query) throws SQLException {
        JsonObject tree = ask("json_serialize_sql", query);
        List<JsonObject> files = find(tree, node -> !fileAlias(node).isEmpty());
        for (int i = 0; i < files.size(); i++) {
            JsonObject file = files.get(i);
            JsonObject scan = ask("json_serialize_sql", "FROM file" + i);
            JsonObject select = find(scan, node -> node.has("from_table")).get(0);
            JsonObject table = select.getAsJsonObject("from_table");
            select.add("from_table", file);
            duck.run("CREATE TABLE file" + i + " AS " + sql(scan) + " LIMIT 0");
            table.addProperty("alias", text(file, "alias").isEmpty() ? fileAlias(file) : text(file, "alias"));
            file.asMap().clear();
            file.asMap().putAll(table.asMap());
        }
        return files.isEmpty() ? query : sql(tree);
    }

    /** What a query calls a file to which it gives no alias. Empty for any other node. */
    private static String fileAlias(JsonObject node) {
        String table = text(node, "table_name");
        String function = text(node, "type").equals("TABLE_FUNCTION")
                ? text(node.getAsJsonObject("function"), "function_name")
                : "";
        return table.contains(".")
                ? FilenameUtils.getName(table).replaceFirst("(?<=.)\\..*", "")
                : function.startsWith("read_") ? function : "";
    }

    private String sql(JsonObject tree) throws SQLException {
        return duck.firstRow("SELECT json_deserialize_sql(" + DuckDb.literal(tree) + ")")
                .get(0);
    }

    private JsonObject ask(String function, String select) throws SQLException {
        return parse(duck.firstRow("SELECT " + function + "(" + DuckDb.literal(select) + ")::VARCHAR")
                .get(0));
    }

    private static JsonObject parse(String text) {
        JsonReader json = new JsonReader(new StringReader(text));
        json.setNestingLimit(Integer.MAX_VALUE);
        return JsonParser.parseReader(json).getAsJsonObject();
    }

    private static List<JsonObject> find(JsonElement root, Predicate<JsonObject> wanted) {
        List<JsonObject> found = new ArrayList<>();
        List<JsonElement> open = new ArrayList<>(List.of(root));
        while (!open.isEmpty()) {
            JsonElement next = open.remove(open.size() - 1);
            if (next instanceof JsonObject node) {
                open.addAll(node.asMap().values());
                if (wanted.test(node)) {
                    found.add(node);
                }
            } else if (next.isJsonArray()) {
                open.addAll(next.getAsJsonArray().asList());
            }
        }
        return found;
    }

    private static String text(JsonObject node, String field) {
        return node.has(field) && node.get(field).isJsonPrimitive()
                ? node.get(field).getAsString()
                : "";
    }

    /** The types that a cast or a function takes, as JSON. */
    private static String takes(JsonObject step) {
        StringBuilder types = new StringBuilder();
        for (JsonElement child : step.has("child") ? List.of(step.get("child")) : step.getAsJsonArray("children")) {
            types.append(typeOf(child.getAsJsonObject()));
        }
        return types.toString();
    }

    private static String typeOf(JsonObject expression) {
        return String.valueOf(
                expression.has("value")
                        ? expression.getAsJsonObject("value").get("type")
                        : expression.get("return_type"));
    }

    /** Whether the result depends on the input's column at this place. */
    boolean uses(int column) {
        return used.get(column);
    }

    /** Whether the result may depend on the session's zone. A time with a zone that only passes through does not. */
    boolean mayConvertTimes() {
        return !isKnown
                || steps.stream()
                        .filter(step -> !PICKS.contains(text(step, "name")))
                        .anyMatch(step ->
                                CLOCKS.contains(text(step, "name")) || (takes(step) + typeOf(step)).contains(ZONED));
    }

    /** Whether it may take a value out of JSON, or write that anew. */
    boolean parsesJson() {
        return !isKnown
                || walksJson
                || steps.stream()
                        .anyMatch(step -> text(step, "name").matches("->>?|.*json.*")
                                || takes(step).contains(JSON));
    }

    /** Whether it turns a decimal into JSON that may have more digits than a double, and reads JSON too. */
    boolean writesLongDecimalsAsJson() {
        return steps.stream()
                        .anyMatch(step -> typeOf(step).contains(JSON)
                                && LONG_DECIMAL.matcher(takes(step)).find())
                && steps.stream().anyMatch(step -> takes(step).contains(JSON) && step.has("children"));
    }
}
