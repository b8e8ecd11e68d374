/** The fault harness. Start at {@link dev.turnout.bench.faults.FaultHarness}. */
@NullMarked
package dev.turnout.bench.faults;

import org.jspecify.annotations.NullMarked;
