package dev.turnout.serving;

import java.util.List;
import dev.turnout.core.view.ViewRow;

/** Rows in served order, and the names of their columns. */
public record Answer(List<String> columns, List<ViewRow> rows) {}
