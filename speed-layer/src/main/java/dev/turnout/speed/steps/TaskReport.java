package dev.turnout.speed.steps;

import dev.turnout.core.flow.Cost;
import java.io.Serializable;
import java.util.Map;

/**
 * What a task tells the driver.
 *
 * @param costs its work, and the whole size of its store
 * @param failures for each output topic that did not take its rows, why
 */
public record TaskReport(Map<String, Cost> costs, Map<String, String> failures) implements Serializable {}
