/** The fault harness and the benchmarks. {@code bench/run} starts them. */
@NullMarked
package dev.turnout.bench;

import org.jspecify.annotations.NullMarked;
