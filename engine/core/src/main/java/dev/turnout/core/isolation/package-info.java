/**
 * What keeps one view from hurting another. A {@link dev.turnout.core.isolation.Budget} bounds the work on one message,
 * and a view that cannot go on at all has an {@link dev.turnout.core.isolation.Outage}.
 */
@NullMarked
package dev.turnout.core.isolation;

import org.jspecify.annotations.NullMarked;
