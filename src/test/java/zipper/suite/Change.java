package zipper.suite;

import static zipper.Folder.HEADER;
import static zipper.Folder.day;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import zipper.Folder;
import zipper.suite.Fixture.Feature;

/** A writing command, with a table on which it changes something. It needs that feature, if one is named. */
record Change(String name, Feature needed, Function<Table, CommitFaults> preparation) {
    private static final List<String> NIGHTS = List.of("id,v\n1,a\n2,a\n", "id,v\n1,b\n", "id,v\n2,c\n");
    private static final String NEXT = "id,v\n1,c\n3,c\n";

    private static final List<Change> ALL = List.of(
            new Change(
                    "first merge", null, table -> table.offer("id,v\n1,a\n", 1).faults("merge --date 2020-01-01")),
            new Change(
                    "adoption",
                    null,
                    table -> table.fill("1,a,2020-01-01,9999-12-31\n")
                            .offer(NEXT, 4)
                            .faults("merge --date 2020-01-04")),
            new Change("merge", null, table -> table.nights(2).offer(NEXT, 4).faults("merge --date 2020-01-04")),
            new Change(
                    "empty merge",
                    null,
                    table -> table.nights(2).offer("id,v\n", 4).faults("merge --date 2020-01-04 --expect-rows 0")),
            new Change(
                    "amend", null, table -> table.nights(3).offer(NEXT, 2).faults("merge --date 2020-01-02 --amend")),
            new Change(
                    "backfill",
                    null,
                    table -> table.nights(1)
                            .offer(NEXT, 2, 3)
                            .faults(
                                    "backfill --unchanged version --from 2020-01-02 --to 2020-01-03",
                                    "merge --unchanged version --date 2020-01-02")),
            new Change("revert", null, table -> table.nights(3).faults("revert --date 2020-01-02")),
            new Change("rollback", null, table -> table.nights(3).faults("rollback --to 2020-01-01")),
            new Change("undo", null, table -> table.nights(3).faults("undo")),
            new Change("undo of the first merge", null, table -> table.nights(1).faults("undo")),
            new Change("redo", null, table -> table.nights(3).run("undo").faults("redo")),
            new Change(
                    "repair",
                    null,
                    table -> table.fill("1,a,2020-01-01,9999-12-31\n1,b,2020-01-02,9999-12-31\n")
                            .faults("repair")),
            new Change("erase", null, table -> table.nights(2).faults("erase 1 --force")),
            new Change(
                    "lift",
                    null,
                    table -> table.nights(1)
                            .run("erase 2 --force")
                            .merge(2, NEXT)
                            .faults("erase 2 --force --lift")),
            new Change("expire", null, table -> table.nights(3).faults("expire --before 2020-01-03")),
            new Change(
                    "import",
                    Feature.IMPORT,
                    table -> table.source("id,v\n1,2020-01-01\n3,2020-01-02\n")
                            .faults("init --source source.csv --opened-on v")),
            new Change(
                    "merge of events",
                    Feature.EVENTS,
                    table -> table.events()
                            .offer("id,v,ts,op\n1,,2020-01-03,D\n2,a,2020-01-01,\n3,a,2020-01-01,\n", 12)
                            .faults("merge --date 2020-01-12")),
            new Change(
                    "rollback of events",
                    Feature.EVENTS,
                    table -> table.events().faults("rollback --to 2020-01-10")),
            new Change(
                    "erase of events", Feature.EVENTS, table -> table.events().faults("erase 2 --force")));

    static List<Change> of(Fixture fixture) {
        return ALL.stream()
                .filter(change -> change.needed == null || fixture.features().contains(change.needed))
                .toList();
    }

    CommitFaults prepare(Folder folder, Fixture fixture) {
        int variant = ALL.indexOf(this);
        fixture.create(
                folder,
                needed == Feature.EVENTS
                        ? Design.of(Bounds.USUAL, EventLaw.STORED, EventLaw.RULES, variant)
                        : Design.plain(variant));
        return preparation.apply(new Table(folder, fixture));
    }

    @Override
    public String toString() {
        return name;
    }

    record Table(Folder folder, Fixture fixture) {
        Table run(String command) {
            folder.run(command);
            return this;
        }

        Table offer(String csv, int... days) {
            fixture.offer(
                    folder,
                    Rows.ofCsv(csv),
                    IntStream.of(days).mapToObj(Folder::day).toArray(String[]::new));
            return this;
        }

        Table merge(int day, String csv) {
            return offer(csv, day).run("merge --date " + day(day));
        }

        Table nights(int count) {
            IntStream.range(0, count).forEach(night -> merge(night + 1, NIGHTS.get(night)));
            return this;
        }

        /** Each load leaves a delete to remember. */
        Table events() {
            return merge(10, "id,v,ts,op\n1,a,2020-01-01,\n2,,2020-01-02,D\n")
                    .merge(11, "id,v,ts,op\n1,b,2020-01-01,\n3,,2020-01-02,D\n");
        }

        Table fill(String lines) {
            fixture.fill(Rows.ofCsv(HEADER + lines));
            return this;
        }

        Table source(String csv) {
            folder.write("source.csv", csv);
            return this;
        }

        CommitFaults faults(String command, String... stages) {
            return new CommitFaults(folder, fixture, command, stages);
        }
    }
}
