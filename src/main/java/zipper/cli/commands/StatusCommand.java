package zipper.cli.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Flags;
import zipper.cli.options.Option;
import zipper.cli.terminal.TerminalTable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.engine.Status;
import zipper.history.Row;
import zipper.ledger.State;
import zipper.schema.Schema;
import zipper.settings.EngineTraits;
import zipper.settings.Setting;
import zipper.settings.Settings;
import zipper.settings.TableSettings;

final class StatusCommand extends Command {
    private static final Option<List<String>> FILES =
            Option.words("SETTINGS-FILE...", "0..*", "One for each table. The default is the -c file or zipper.toml.");
    private static final Option<Boolean> JSON = Option.toggle("Print one JSON object for each table.", "--json");
    private static final List<String> COLUMNS = List.of("table", "last_load", "age_days", "open", "rows", "state");
    private static final Schema TYPES = Schema.ofCounts("age_days", "open", "rows");
    private static final int LARGEST_STATUS = 16 << 20;

    private record Found(Settings settings, Status status) {}

    StatusCommand() {
        super(
                "status",
                Kind.READS,
                "Show the state of each table, from its ledger alone. The exit code is 5 if a table is changed or missing. Otherwise it is 4 if a table is late.",
                "zipper status */zipper.toml --max-age 1",
                FILES,
                JSON);
    }

    @Override
    public List<Setting> mainSettings() {
        return List.of(Setting.TABLE, Setting.KEY, Setting.MAX_AGE);
    }

    private static List<Invocation> tables(Invocation invocation) {
        List<String> files = invocation.get(FILES);
        return files.isEmpty()
                ? List.of(invocation)
                : files.stream().map(invocation::forFile).toList();
    }

    /** One Spark serves them all. */
    @Override
    public @Nullable Settings sparkSettings(Invocation invocation) throws IOException {
        for (Invocation table : tables(invocation)) {
            try {
                if (table.settings().engine() == EngineTraits.SPARK) {
                    return table.settings();
                }
            } catch (Failure reportedInItsTurn) {
                Log.detail(reportedInItsTurn.problem());
            }
        }
        return null;
    }

    @Override
    public void run(Invocation invocation) throws IOException {
        List<Found> found = new ArrayList<>();
        Map<String, Failure> wrong = new LinkedHashMap<>();
        for (Invocation table : tables(invocation)) {
            try {
                found.add(new Found(table.settings(), Status.of(table.engine(), table.settings())));
            } catch (Failure failure) {
                // One table's wrong settings must not hide the others.
                String file = table.settingsFile().toString();
                wrong.put(requireNonNullElse(table.tableName(), file), failure.at(file));
            }
            if (table.tableName() != null) {
                table.requireHarmlessOutput();
            }
        }
        Path file = invocation.outputs().file();
        // With wrong settings it cannot be told which files are a table's.
        if (wrong.isEmpty() || (file == null ? !found.isEmpty() : isNewOrAStatus(file))) {
            List<Row> rows = rows(found);
            wrong.keySet().forEach(name -> rows.add(new Row(name, null, null, null, null, "error")));
            show(rows, found.isEmpty() ? Settings.defaults() : found.get(0).settings, invocation);
        }
        if (!wrong.isEmpty()) {
            List<String> lines = wrong.values().stream()
                    .flatMap(failure -> failure.lines().stream())
                    .toList();
            throw new Failure(wrong.values().iterator().next().kind(), lines);
        }
        refuseAnyThatIsNotWell(found);
    }

    /** Names them all. The worst decides the exit code. */
    private static void refuseAnyThatIsNotWell(List<Found> found) {
        List<String> lines = new ArrayList<>();
        list(found, Status.Health.CHANGED, "changed outside zipper", "Run `zipper verify` there.", lines);
        list(
                found,
                Status.Health.MISSING,
                "missing",
                "If it was never loaded, check its first run. Otherwise restore it.",
                lines);
        Failure.Kind kind = lines.isEmpty() ? Failure.Kind.NO_INPUT : Failure.Kind.UNSOUND;
        list(
                found,
                Status.Health.LATE,
                "late",
                "Check its input and its last run; `zipper backfill` catches up.",
                lines);
        if (!lines.isEmpty()) {
            throw new Failure(kind, lines);
        }
    }

    private static boolean isNewOrAStatus(Path file) throws IOException {
        return !Files.isRegularFile(file)
                || (Files.size(file) < LARGEST_STATUS
                        && new String(Files.readAllBytes(file), ISO_8859_1).contains("age_days"));
    }

    private static List<Row> rows(List<Found> found) {
        List<String> labels =
                found.stream().map(table -> table.settings.table().label()).toList();
        List<Row> rows = new ArrayList<>();
        for (Found one : found) {
            TableSettings table = one.settings.table();
            State state = one.status.recorded();
            State loaded = state == null || state.loads().isEmpty() ? null : state;
            rows.add(new Row(
                    Collections.frequency(labels, table.label()) > 1 ? table.name() : table.label(),
                    loaded == null ? null : table.grain().text(loaded.loads().last()),
                    loaded == null ? null : Long.toString(Status.age(loaded, one.settings)),
                    state == null ? null : Long.toString(state.open()),
                    state == null ? null : Long.toString(state.rows()),
                    one.status.health().label()));
        }
        return rows;
    }

    private static void show(List<Row> rows, Settings settings, Invocation invocation) throws IOException {
        Outputs outputs = invocation.outputs();
        if (!invocation.get(JSON)) {
            outputs.answer(settings, TYPES, answer -> {
                answer.header(COLUMNS);
                if (answer instanceof TerminalTable terminal) {
                    terminal.keep(COLUMNS.indexOf("state"));
                }
                rows.forEach(answer::row);
            });
            return;
        }
        if (invocation.get(Flags.EXCEL) || outputs.name().kind().matches("csv|tsv|parquet|json")) {
            throw Failure.usage(
                    "--json writes one object a line, but --excel or --output asks for another format.",
                    "Leave one out, or end the name in .jsonl.");
        }
        outputs.write(out -> out.write(rows.stream()
                .map(row -> json(row) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8)));
        invocation.noteStatusShown();
    }

    private static JsonObject json(Row row) {
        JsonObject json = new JsonObject();
        json.addProperty("action", "status");
        for (int i = 0; i < row.size(); i++) {
            String value = row.get(i);
            if (value != null && TYPES.names().contains(COLUMNS.get(i))) {
                json.addProperty(COLUMNS.get(i), Long.valueOf(value));
            } else {
                json.addProperty(COLUMNS.get(i), value);
            }
        }
        return json;
    }

    private static void list(List<Found> found, Status.Health health, String words, String remedy, List<String> lines) {
        List<String> names = found.stream()
                .filter(table -> table.status.health() == health)
                .map(table -> table.settings.table().name())
                .toList();
        if (!names.isEmpty()) {
            lines.addAll(List.of(words + ": " + Wording.list(names) + ".", remedy));
        }
    }
}
