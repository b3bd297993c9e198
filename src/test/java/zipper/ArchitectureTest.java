package zipper;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> TOP_DOWN =
            List.of("cli", "spark", "local", "engine", "ledger", "rows", "text", "settings", "diagnostics", "history");

    @Test
    void importsPointDownAndSparkStaysInItsPackage() {
        JavaClasses classes = new ClassFileImporter().importPath("target/classes");
        for (int i = 1; i < TOP_DOWN.size(); i++) {
            String[] above = TOP_DOWN.subList(0, i).stream()
                    .map(name -> "zipper." + name)
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("zipper." + TOP_DOWN.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above)
                    .check(classes);
        }
        noClasses()
                .that()
                .resideInAPackage("zipper.spark")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("zipper.local")
                .check(classes);
        noClasses()
                .that()
                .resideOutsideOfPackage("zipper.spark")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..")
                .check(classes);
        noClasses()
                .that()
                .resideInAPackage("zipper.history")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.nio..")
                .check(classes);
    }
}
