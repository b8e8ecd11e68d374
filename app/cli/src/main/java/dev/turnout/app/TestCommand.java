package dev.turnout.app;

import dev.turnout.app.assembly.Standard;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.People;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Format;
import dev.turnout.sql.offline.Case;
import dev.turnout.sql.offline.CaseRunner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Run cases of SQL views, with no server: each a script, messages, and the rows that must come of them.")
final class TestCommand implements Runnable {
    @Mixin
    Target target;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Cases in JSON, or one of ksqlDB's test files.")
    List<Path> files = new ArrayList<>();

    @Override
    public void run() {
        Settings settings = target.settingsWithoutServers();
        List<Case> cases = Case.read(files);
        CaseRunner runner = new CaseRunner(
                settings,
                Standard.plan(settings),
                (sql, inJava) -> Standard.flow(
                        settings, List.of(Standard.jars(settings), sql), Plan.Selection.only(inJava), People.NOBODY));
        int failed = 0;
        int skipped = 0;
        for (Case each : cases) {
            CaseRunner.Outcome outcome = runner.run(each);
            failed += outcome.faults().isEmpty() ? 0 : 1;
            skipped += outcome.skipped() ? 1 : 0;
            Terminal.OUT.println(Format.printable(
                    (outcome.skipped() ? "skip " : outcome.faults().isEmpty() ? "ok   " : "FAIL ")
                            + each.name()
                            + (outcome.skipped() ? ": only ksqlDB refuses it" : "")));
            outcome.faults().forEach(fault -> Terminal.OUT.println("     " + Format.printable(fault)));
            Terminal.OUT.flush();
        }
        Terminal.say("%d passed, %d failed, %d skipped".formatted(cases.size() - failed - skipped, failed, skipped));
        if (failed > 0 || cases.isEmpty()) {
            throw new TurnoutException(
                    cases.isEmpty() ? "the files hold no case" : failed + " of " + cases.size() + " cases failed");
        }
    }
}
