package dev.turnout.sql.compile;

import dev.turnout.sql.operator.Join;
import dev.turnout.sql.operator.Metered;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The joins of one query. What the rest of the query says lets them store less. */
final class JoinChain {
    /** Of the chain's columns, the right side has those from {@code start} up to {@code end}, and the left those before. */
    private record Link(Join join, int start, int end, boolean outer) {}

    private final List<Link> links = new ArrayList<>();

    void add(Join join, int start, int end, boolean outer) {
        links.add(new Link(join, start, end, outer));
    }

    void dropIds() {
        links.forEach(link -> link.join.dropIds());
    }

    /** Gives each part of a {@code WHERE} to the first join that can test it on one side alone. */
    void push(Expression condition) {
        if (condition instanceof And and) {
            push(and.left());
            push(and.right());
            return;
        }
        // One that can pass a limit is left for the joined rows, or it could reject a row that has no match.
        for (Link link : Metered.isIn(condition) ? List.<Link>of() : links) {
            if (Joins.ordinals(condition).allMatch(column -> column < link.start)) {
                link.join.require(true, condition);
                return;
            }
            // In a left join, a right row that is left out would turn into nulls, which may pass where it does not.
            if (!link.outer
                    && Joins.ordinals(condition).allMatch(column -> column >= link.start && column < link.end)) {
                link.join.require(false, Joins.shifted(condition, link.start));
                return;
            }
        }
    }
}
