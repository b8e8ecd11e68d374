/** TPC-H's 22 queries as views, over the simulated data of its generator. */
@NullMarked
package dev.turnout.bench.tpch;

import org.jspecify.annotations.NullMarked;
