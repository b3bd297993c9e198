package zipper.cli.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import zipper.cli.options.Option;
import zipper.cli.terminal.TerminalTable;
import zipper.diagnostics.Failure;
import zipper.diagnostics.Log;
import zipper.diagnostics.Wording;
import zipper.engine.Answer;
import zipper.engine.Status;
import zipper.history.Row;
import zipper.ledger.State;
import zipper.settings.EngineTraits;
import zipper.settings.Settings;
import zipper.settings.TableSettings;

final class StatusCommand extends Command {
    private static final Option<List<String>> FILES =
            Option.words("SETTINGS-FILE...", "0..*", "One for each table; by default the usual one.");
    private static final Option<Long> MAX_AGE =
            Option.count("DAYS", "A table whose last load is older is late.", "--max-age");

    private static final int LARGEST_STATUS = 16 << 20;

    StatusCommand() {
        super(
                "status",
                Kind.READS,
                "Show how each table stands, from its ledger alone. Exit 5 if one is changed or missing, else 4 if one is late.",
                "zipper status */zipper.toml --max-age 1",
                FILES,
                MAX_AGE);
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
        long maxAge = invocation.get(MAX_AGE);
        List<Map.Entry<Settings, Status>> found = new ArrayList<>();
        Map<String, Failure> wrong = new LinkedHashMap<>();
        for (Invocation table : tables(invocation)) {
            try {
                found.add(Map.entry(table.settings(), Status.of(table.engine(), table.settings(), maxAge)));
            } catch (Failure failure) {
                // One table's wrong settings must not hide the others.
                wrong.put(
                        requireNonNullElse(
                                table.tableName(), table.settingsFile().toString()),
                        failure.at(table.settingsFile().toString()));
            }
            if (table.tableName() != null) {
                table.requireHarmlessOutput();
            }
        }
        Path file = invocation.outputs().file();
        // With wrong settings it cannot be told which files are a table's.
        if (wrong.isEmpty() || (file == null ? !found.isEmpty() : isNewOrAStatus(file))) {
            invocation
                    .outputs()
                    .answer(found.isEmpty() ? Settings.defaults() : found.get(0).getKey(), answer -> {
                        show(found, answer);
                        wrong.keySet().forEach(name -> answer.row(new Row(name, null, null, null, null, "error")));
                    });
        }
        if (!wrong.isEmpty()) {
            throw new Failure(
                    wrong.values().iterator().next().kind(),
                    wrong.values().stream()
                            .flatMap(failure -> failure.lines().stream())
                            .toList());
        }
        refuseAny(
                found,
                Failure.Kind.UNSOUND,
                "changed outside zipper, or missing",
                "Run `zipper verify` there.",
                Status.Health.CHANGED,
                Status.Health.MISSING);
        refuseAny(
                found,
                Failure.Kind.NO_INPUT,
                "late",
                "Check its input and its last run; `zipper backfill` catches up.",
                Status.Health.LATE);
    }

    private static boolean isNewOrAStatus(Path file) throws IOException {
        return !Files.isRegularFile(file)
                || (Files.size(file) < LARGEST_STATUS
                        && new String(Files.readAllBytes(file), ISO_8859_1).contains("age_days"));
    }

    private static void show(List<Map.Entry<Settings, Status>> found, Answer answer) {
        answer.header(List.of("table", "last_load", "age_days", "open", "rows", "state"));
        if (answer instanceof TerminalTable terminal) {
            terminal.keep(5);
        }
        List<String> labels =
                found.stream().map(table -> table.getKey().table().label()).toList();
        for (Map.Entry<Settings, Status> entry : found) {
            TableSettings table = entry.getKey().table();
            Optional<State> state = Optional.ofNullable(entry.getValue().recorded());
            Optional<State> loaded = state.filter(recorded -> !recorded.loads().isEmpty());
            answer.row(new Row(
                    Collections.frequency(labels, table.label()) > 1 ? table.name() : table.label(),
                    loaded.map(recorded -> table.grain().text(recorded.loads().last()))
                            .orElse(null),
                    loaded.map(recorded -> Long.toString(Status.age(recorded, entry.getKey())))
                            .orElse(null),
                    state.map(recorded -> Long.toString(recorded.open())).orElse(null),
                    state.map(recorded -> Long.toString(recorded.rows())).orElse(null),
                    entry.getValue().health().label()));
        }
    }

    private static void refuseAny(
            List<Map.Entry<Settings, Status>> found,
            Failure.Kind kind,
            String problem,
            String remedy,
            Status.Health... states) {
        List<String> names = found.stream()
                .filter(table -> List.of(states).contains(table.getValue().health()))
                .map(table -> table.getKey().table().name())
                .toList();
        if (!names.isEmpty()) {
            throw new Failure(kind, problem + ": " + Wording.list(names) + ".", remedy);
        }
    }
}
