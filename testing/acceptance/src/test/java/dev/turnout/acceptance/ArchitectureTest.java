package dev.turnout.acceptance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter().importPackages("dev.turnout");

    @Test
    void theLayersDoNotImportEachOther() {
        List<String> layers = Stream.of("ingest", "speed", "batch", "serving")
                .map(layer -> "dev.turnout." + layer + "..")
                .toList();
        for (String layer : layers) {
            noClasses()
                    .that()
                    .resideInAPackage(layer)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.stream()
                            .filter(other -> !other.equals(layer))
                            .toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void viewsAndTopologiesKnowNoSpark() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.turnout.core..", "dev.turnout.topology..", "dev.turnout.serving..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.spark..")
                .check(CLASSES);
    }

    @Test
    void theBuiltInSourcesAndViewsUseTheApiAndNothingMore() {
        noClasses()
                .that()
                .resideInAPackage("dev.turnout.builtin..")
                .and()
                .haveNameNotMatching(".*Test(\\$.*)?")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.turnout..")
                        .and(resideOutsideOfPackages("dev.turnout.api..", "dev.turnout.builtin..")))
                .check(CLASSES);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.turnout.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.turnout.api..", "java..", "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void theEngineKnowsNoSourceAndNoView() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of("core", "storage", "engine", "ingest", "speed", "batch", "serving")
                        .map(part -> "dev.turnout." + part + "..")
                        .toArray(String[]::new))
                .and()
                .haveNameNotMatching(".*Test(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.turnout.builtin..",
                        "dev.turnout.api.facts..",
                        "dev.turnout.sql..",
                        "dev.turnout.feeds..",
                        "dev.turnout.keywords..")
                .check(CLASSES);
    }

    @Test
    void theRecountSharesNothingWithTheProduct() {
        noClasses()
                .that()
                .resideInAPackage("dev.turnout.recount..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.turnout.core..")
                .check(CLASSES);
    }
}
