/** Entities: the current version of each identity. Merging is commutative and associative, so the order of records, and how they are split between partitions and layers, cannot change a result. */
@NullMarked
package dev.turnout.core.entity;

import org.jspecify.annotations.NullMarked;
