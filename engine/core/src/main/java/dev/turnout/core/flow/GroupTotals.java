package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** Counts the rejects of groups by view, in the step that ranks rows; see {@link OwnViews#GROUP_TOTALS}. */
final class GroupTotals {
    private static final String ID = new Cell(OwnViews.GROUP_TOTALS, Scopes.WORLD, "").scopeId();

    private GroupTotals() {}

    /** How some changes to the list of rejects change each view's count. A group's reject only comes or goes. */
    static List<Keyed> differences(List<RowChange> rejects) {
        Tally counts = new Tally();
        rejects.stream()
                .filter(change -> change.key().startsWith(OwnViews.OF_GROUP))
                .forEach(change -> counts.withElement(
                        OwnViews.REJECTS_OF
                                + change.key()
                                        .substring(
                                                OwnViews.OF_GROUP.length(),
                                                change.key().lastIndexOf(' ')),
                        change.withdrawn() ? -1 : 1));
        return counts.isZero() ? List.of() : List.of(new Keyed(ID, Wire.bytes(counts::write)));
    }

    static ListChange add(Iterator<byte[]> differences, StateSteps.State state) {
        byte[] stored = state.get();
        Tally counts = stored == null ? new Tally() : Tally.read(new Input(stored));
        differences.forEachRemaining(difference -> counts.add(Tally.read(new Input(difference)), 1));
        state.set(Wire.bytes(counts::write));
        return new ListChange(
                ListChange.valueOf(counts.elements().entrySet().stream()
                        .map(total -> new ViewRow(total.getKey(), total.getValue(), "{}"))
                        .toList()),
                new BitSet(),
                -1);
    }
}
