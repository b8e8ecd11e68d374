package dev.turnout.sql.lower;

import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** What SQL adds to a plan. It travels to executors, and each task has its own copy: Spark's expressions are not thread-safe. */
public final class SqlPlan implements Plan.Part {
    private static final long serialVersionUID = 1;

    private final List<Plan.Part> parts = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    void add(Plan.Part part) {
        parts.add(part);
    }

    /** Records that a view stems from a part of the plan. */
    void reads(String view, String part) {
        add(plan -> plan.lineage().add(part, Lineage.view(view)));
    }

    /** Returns its name. */
    String step(String name, String type, String description, String... parents) {
        steps.add(new Step(name, type, description, parents));
        return name;
    }

    public List<Step> steps() {
        return steps;
    }

    @Override
    public void addTo(Plan plan) {
        parts.forEach(part -> part.addTo(plan));
        steps.forEach(plan::add);
    }
}
