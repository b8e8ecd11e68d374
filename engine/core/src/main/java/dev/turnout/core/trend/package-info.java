/** What the layers and the readers share of counting by time. */
@NullMarked
package dev.turnout.core.trend;

import org.jspecify.annotations.NullMarked;
