package dev.turnout.sql.run;

import dev.turnout.core.plan.Plan;
import dev.turnout.core.view.Cell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code VALUES}, and a {@code SELECT} without {@code FROM}. A batch run passes the rows on once, and they never change. */
public record FixedRows(Stage stage, List<@Nullable Object[]> rows, Outlet results) implements Plan.Part {
    @Override
    public void addTo(Plan plan) {
        plan.seed(new Cell(stage.name(), "", ""));
        plan.add(stage.operator(stage.name(), 1, (key, before, change, out) -> {
            for (int i = 0; i < rows.size(); i++) {
                results.accept(new Tuple(Tuple.padded(i, 7), rows.get(i)), change.count(), out);
            }
        }));
    }
}
