/** Records as they come, in every shape of the contract, and the parser that reads them. Start at {@link dev.turnout.core.record.RecordParser}. */
@NullMarked
package dev.turnout.core.record;

import org.jspecify.annotations.NullMarked;
