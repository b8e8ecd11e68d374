package dev.turnout.sql.run.time;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.run.Ordered;
import dev.turnout.sql.run.Stage;
import dev.turnout.sql.run.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The last step of {@link Running}: it gives the rows of one leaf their values, from the leaf's carry on. */
record RunningLeaf(Running running, Folds folds) implements Stage.Change {
    /** A row, and whether it is there before a change and after it. */
    private record Member(Tuple row, @Nullable Object[] own, boolean was, boolean is) {}

    /** The state over the rows that a tally holds. */
    @Nullable
    Object[] summary(Tally rows) {
        return sorted(rows, new Tally(), false).stream().map(Member::own).reduce(folds.none(), folds::then);
    }

    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        if (before.count() + change.count() > Ordered.MOST_ROWS) {
            throw new Budget.ExceededException(
                    "more than 200,000 rows of one key tie, or lie within 16 seconds: partition them further");
        }
        boolean onlyPassive =
                change.elements().keySet().stream().allMatch(element -> element.charAt(0) == Running.PASSIVE);
        List<Member> rows = sorted(before, change, !onlyPassive);
        @Nullable Object[] carry = Running.carry(before, folds);
        List<@Nullable Object[]> old = states(rows, carry, Member::was);
        boolean carryChanges = !change.elements(Running.CARRY).isEmpty();
        List<@Nullable Object[]> now = states(rows, carryChanges ? Running.carry(change, folds) : carry, Member::is);
        int firstChange = carryChanges
                ? 0
                : IntStream.range(0, rows.size())
                        .filter(i -> rows.get(i).was != rows.get(i).is)
                        .findFirst()
                        .orElse(rows.size());
        Comparator<Tuple> order = order();
        while (firstChange > 0
                && firstChange < rows.size()
                && order.compare(rows.get(firstChange - 1).row, rows.get(firstChange).row) == 0) {
            firstChange--;
        }
        for (int at = firstChange; at < rows.size(); at++) {
            Member member = rows.get(at);
            if (member.was != member.is || !folds.write(old.get(at), true).equals(folds.write(now.get(at), true))) {
                emit(member.row, old.get(at), member.was ? -1 : 0, out);
                emit(member.row, now.get(at), member.is ? 1 : 0, out);
            }
        }
    }

    private void emit(Tuple row, @Nullable Object[] states, long times, Tallies out) {
        if (times != 0) {
            out.isolated(
                    running.stage().view(),
                    why -> Rejected.of(why, row.toJson(running.schema()), Origin.unknown(0)),
                    times,
                    isolated -> {
                        @Nullable Object[] values = folds.none();
                        Arrays.setAll(values, i -> folds.all().get(i).result(states[i]));
                        running.results().accept(row.plus("", values), times, isolated);
                    });
        }
    }

    /** For each row, the states that its values come from, counting only some of the rows. */
    private List<@Nullable Object[]> states(List<Member> rows, @Nullable Object[] carry, Predicate<Member> counts) {
        List<@Nullable Object[]> states = new ArrayList<>(rows.size());
        @Nullable Object[] soFar = carry;
        for (Member member : rows) {
            soFar = counts.test(member) ? folds.then(soFar, member.own) : soFar;
            states.add(soFar.clone());
        }
        Comparator<Tuple> order = order();
        for (int at = rows.size() - 2; at >= 0; at--) {
            for (int i = 0; i < running.calls().size(); i++) {
                if (running.calls().get(i).withPeers() && order.compare(rows.get(at).row, rows.get(at + 1).row) == 0) {
                    states.get(at)[i] = states.get(at + 1)[i];
                }
            }
        }
        return states;
    }

    private Comparator<Tuple> order() {
        return Ordered.Key.comparator(running.order(), running.schema());
    }

    /** @param withPassive whether to take the passive rows that the change leaves alone */
    private List<Member> sorted(Tally before, Tally change, boolean withPassive) {
        List<Member> rows = new ArrayList<>();
        before.elements().keySet().forEach(element -> {
            boolean stays = !change.elements().containsKey(element);
            if (element.charAt(0) == Running.ACTIVE
                    || (element.charAt(0) == Running.PASSIVE && (withPassive || !stays))) {
                rows.add(member(element, true, stays));
            }
        });
        change.elements().forEach((element, times) -> {
            if (element.charAt(0) != Running.CARRY && times > 0) {
                rows.add(member(element, false, true));
            }
        });
        rows.sort(Comparator.comparing(Member::row, order().thenComparing(Tuple::id)));
        return rows;
    }

    private Member member(String element, boolean was, boolean is) {
        Tuple row = Tuple.of(element.substring(1), running.schema());
        return new Member(row, folds.of(row), was, is);
    }
}
