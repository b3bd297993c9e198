package zipper;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import zipper.ledger.Contents;
import zipper.ledger.Part;
import zipper.settings.EngineTraits;
import zipper.settings.Settings;

class ArchitectureTest {
    private static final List<String> TOP_DOWN = Stream.of(
                    "cli",
                    "cli.commands",
                    "cli.options",
                    "cli.terminal",
                    "spark",
                    "spark.lake",
                    "spark.catalog",
                    "database",
                    "database.dialect",
                    "files",
                    "files.parts",
                    "files.store",
                    "local",
                    "output",
                    "input",
                    "input.changelog",
                    "input.jdbc",
                    "input.duckdb",
                    "input.feed",
                    "sql",
                    "engine",
                    "machine",
                    "spill",
                    "ledger",
                    "rows",
                    "text",
                    "settings",
                    "schema",
                    "time",
                    "history",
                    "diagnostics")
            .map(name -> "zipper." + name)
            .toList();
    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    private static void forbid(String room, String... others) {
        noClasses()
                .that()
                .resideInAPackage(room)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(CLASSES);
    }

    @Test
    void everyPackageIsKnownAndImportsOnlyThoseBelowIt() {
        assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrderElementsOf(TOP_DOWN);
        for (int i = 1; i < TOP_DOWN.size(); i++) {
            forbid(TOP_DOWN.get(i), TOP_DOWN.subList(0, i).toArray(String[]::new));
        }
    }

    @Test
    void onlyTheCommandLineAndTheEnginesAskWhichEngineRuns() {
        noClasses()
                .that(resideOutsideOfPackages("zipper.cli..", "zipper.files..", "zipper.database..", "zipper.spark..")
                        .and(not(belongToAnyOf(EngineTraits.class))))
                .should()
                .accessField(EngineTraits.class, "SPARK")
                .orShould()
                .accessField(EngineTraits.class, "LOCAL")
                .orShould()
                .accessField(EngineTraits.class, "DATABASE")
                .orShould()
                .callMethod(Settings.class, "spark")
                .check(CLASSES);
    }

    @Test
    void theCommandsDoNotKnowWhatATableIsMadeOf() {
        noClasses()
                .that()
                .resideInAnyPackage("zipper.engine", "zipper.local")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Part.class)
                .orShould()
                .callMethod(Contents.class, "parts")
                .orShould()
                .callMethod(Contents.class, "size")
                .check(CLASSES);
    }

    @Test
    void eachRoomKeepsToItsJob() {
        forbid("zipper.spark..", "zipper.files..", "zipper.local", "zipper.input..", "zipper.spill");
        forbid("zipper.spill", "zipper.ledger", "zipper.rows", "zipper.settings");
        forbid("zipper.history", "java.nio..");
        forbid("zipper.files..", "zipper.input.jdbc", "zipper.input.duckdb");
        noClasses()
                .that()
                .resideOutsideOfPackage("zipper.spark..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..")
                .check(CLASSES);
    }
}
