package zipper.local.sql;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** What a query does, by DuckDB's plan for it. Where DuckDB cannot show the plan, it may do anything. */
final class QueryPlan {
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
    private final List<JsonObject> steps = new ArrayList<>();
    private final Set<String> used = new HashSet<>();

    /** {@code input} must be a table. */
    QueryPlan(DuckDb duck, String query) throws SQLException {
        this.duck = duck;
        String select = withoutFiles(query);
        JsonObject whole = ask("json_serialize_plan", select, "");
        // Other optimizers would see that the table is empty, and drop the scan.
        duck.run("SET disabled_optimizers = "
                + DuckDb.literal(duck.firstRow(
                                "SELECT string_agg(name) FROM duckdb_optimizers() WHERE name NOT IN ('unused_columns', 'cte_inlining')")
                        .get(0)));
        JsonObject pruned = ask("json_serialize_plan", select, ", optimize := true");
        duck.run("RESET disabled_optimizers");
        this.isKnown = !failed(whole) && !failed(pruned);
        steps.addAll(find(whole, node -> text(node, "expression_class").matches("BOUND_(CAST|FUNCTION)")));
        for (JsonObject scan : find(pruned, node -> text(node, "name").equals("seq_scan"))) {
            if (text(scan.getAsJsonObject("function_data"), "table").equals("input")) {
                for (JsonElement column : scan.getAsJsonArray("column_indexes")) {
                    // A scan for the count of rows names a column that is not there.
                    double index = column.getAsJsonObject().get("index").getAsDouble();
                    if (index < scan.getAsJsonArray("names").size()) {
                        used.add(scan.getAsJsonArray("names").get((int) index).getAsString());
                    }
                }
            }
        }
    }

    /** DuckDB cannot show a scan of text, so empty tables stand in for the files that the query reads by itself. */
    private String withoutFiles(String query) throws SQLException {
        JsonObject tree = ask("json_serialize_sql", query, "");
        List<JsonObject> files = find(tree, node -> !fileAlias(node).isEmpty());
        for (int i = 0; i < files.size(); i++) {
            JsonObject file = files.get(i);
            JsonObject scan = ask("json_serialize_sql", "FROM file" + i, "");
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

    private JsonObject ask(String function, String select, String options) throws SQLException {
        JsonReader json = new JsonReader(new StringReader(
                duck.firstRow("SELECT " + function + "(" + DuckDb.literal(select) + options + ")::VARCHAR")
                        .get(0)));
        json.setNestingLimit(Integer.MAX_VALUE);
        return JsonParser.parseReader(json).getAsJsonObject();
    }

    private static boolean failed(JsonObject answer) {
        return answer.get("error").getAsBoolean();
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

    /** Whether the result depends on this column of the input. */
    boolean uses(String column) {
        return !isKnown || used.contains(column);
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
