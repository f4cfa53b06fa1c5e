package dev.elasticpool;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.elasticpool.internal.engine.Platform;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> TOP_TO_BOTTOM = List.of(
            "dev.elasticpool",
            "dev.elasticpool.spi",
            "dev.elasticpool.admin",
            "dev.elasticpool.dubbo.export",
            "dev.elasticpool.dubbo.call",
            "dev.elasticpool.dubbo.consumer",
            "dev.elasticpool.dubbo.report",
            "dev.elasticpool.dubbo.compat",
            "dev.elasticpool.settings",
            "dev.elasticpool.executor",
            "dev.elasticpool.internal.pool",
            "dev.elasticpool.internal.gate",
            "dev.elasticpool.internal.admission",
            "dev.elasticpool.internal.limit",
            "dev.elasticpool.internal.stats",
            "dev.elasticpool.internal.engine",
            "dev.elasticpool.internal");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.elasticpool");

    @Test
    void importsRunFromTopToBottom() {
        assertThat(PRODUCT).allMatch(type -> TOP_TO_BOTTOM.contains(type.getPackageName()));
        for (int layer = 1; layer < TOP_TO_BOTTOM.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(TOP_TO_BOTTOM.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(TOP_TO_BOTTOM.subList(0, layer).toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @Test
    void theExecutorNeedsNothingOfDubbo() {
        noClasses()
                .that()
                .resideInAnyPackage("..settings", "..executor", "..internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.dubbo..")
                .check(PRODUCT);
    }

    @Test
    void theJarNeedsNothingButDubbo() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages(
                        "java..", "javax.management..", "dev.elasticpool..", "org.apache.dubbo..", "org.jspecify..", "")
                .check(PRODUCT);
    }

    @Test
    void rulesHaveNoThreadsAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..admission", "..limit", "..stats")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, System.class, Platform.class)
                .check(PRODUCT);
    }
}
