package dev.turnout.serving;

import dev.turnout.core.view.ViewRow;
import java.util.List;

/** Rows in served order, and the names of their columns. */
public record Answer(List<String> columns, List<ViewRow> rows) {}
