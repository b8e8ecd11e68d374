/** The process that hosts the layers. Start at {@link dev.turnout.app.run.Coordinator}. */
@NullMarked
package dev.turnout.app.run;

import org.jspecify.annotations.NullMarked;
