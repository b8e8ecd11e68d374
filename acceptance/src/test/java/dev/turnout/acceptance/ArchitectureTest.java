package dev.turnout.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter().importPackages("dev.turnout");

    @Test
    void theLayersDoNotImportEachOther() {
        slices().matching("dev.turnout.([ingest|speed|batch|serving])..")
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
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
