package dev.turnout.speed.steps;

import java.io.Serializable;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.util.CollectionAccumulator;

/**
 * What every task of one micro-batch is sent.
 *
 * @param run Spark's id for this run of the query
 * @param publishingFrom the first micro-batch that this run wrote to the public tables; beyond the present one while the generation is not being served
 * @param leftBehind the views and sources that end with it
 */
record MicroBatch(
        UUID run,
        long number,
        long publishingFrom,
        Set<String> leftBehind,
        Copies<Steps> steps,
        CollectionAccumulator<TaskReport> reports)
        implements Serializable {}
