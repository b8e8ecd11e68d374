/** Brings what an earlier release stored up to date, so that no other code need know of it. */
@NullMarked
package dev.turnout.engine.migration;

import org.jspecify.annotations.NullMarked;
