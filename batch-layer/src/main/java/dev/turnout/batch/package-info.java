/** The batch layer: the master dataset, and the recomputation of every view from it. Start at {@link dev.turnout.batch.BatchLayer}. */
@NullMarked
package dev.turnout.batch;

import org.jspecify.annotations.NullMarked;
