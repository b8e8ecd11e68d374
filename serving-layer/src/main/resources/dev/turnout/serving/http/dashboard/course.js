// Lines over time.
import { chart, colour, make, tooltipStyle } from './dom.js';
import { labelOf } from './views.js';

const MOST_LINES = 8;
const HOUR = 3600000;

/** `lines` are [name, [[time, value], …]]. */
function drawLines(body, lines) {
  const holder = body.firstChild ?? body.appendChild(make('div', { className: 'course', role: 'img' }));
  holder.hidden = lines.length === 0;
  holder.ariaLabel = `Over time: ${lines.map(([name]) => name).join(', ')}. The CSV file holds the figures.`;
  if (holder.hidden) return;
  const text = { color: colour('muted') };
  (echarts.getInstanceByDom(holder) ?? chart(holder)).setOption({
    useUTC: true,
    animation: false,
    color: [colour('accent'), colour('warm'), '#6366f1', '#ca8a04', '#db2777', '#0284c7', '#65a30d', '#78716c'],
    grid: { left: 8, right: 16, top: 32, bottom: 4, containLabel: true },
    legend: { type: 'scroll', textStyle: text },
    tooltip: { ...tooltipStyle(), trigger: 'axis' },
    xAxis: { type: 'time', axisLabel: { ...text, hideOverlap: true } },
    yAxis: { axisLabel: text, splitLine: { lineStyle: { color: colour('line') } } },
    series: lines.map(([name, data]) => ({ name, data, type: 'line', showSymbol: data.length < 50 })),
  }, true);
}

/** Points by time, with a zero on either side of each gap, and at the ends of a span that they do not reach. */
function withZeros(points, step, [first, last]) {
  const values = new Map(points);
  [first, last, ...points.flatMap(([time]) => [time - step, time + step])].filter((time) => time >= first && time <= last && !values.has(time))
    .forEach((time) => values.set(time, 0));
  return [...values].sort(([one], [other]) => one - other);
}

/** Counts over all time leave out the buckets that have none. */
export function drawSeries(body, shape, rows, { from }) {
  const step = shape.bucket_hours * HOUR;
  const times = rows.map((row) => Date.parse(row.time));
  const span = from ? [times[0], times.at(-1)] : [times[0] - step, times.at(-1)];
  const columns = ['count', 'previous'].filter((column) => rows[0]?.[column]);
  drawLines(body, columns.map((column) => [column, withZeros(rows.map((row, i) => [times[i], Number(row[column])]), step, span)]));
}

export const numericColumn = (shape) => shape.columns.find((column) => /^(int|bigint|double|decimal)$/.test(shape.types[column]));

/** A windowed view's first numeric column, for the keys that have most of it. Of rows that were `cut`, the oldest window may lack some. */
export function drawWindows(body, shape, all, cut) {
  const column = numericColumn(shape);
  const [startOf, endOf] = shape.keys.slice(-2).map((bound) => (row) => Number(row[bound]));
  const rows = all.filter((row) => !cut || startOf(row) > startOf(all[0]) || startOf(all.at(-1)) === startOf(all[0]));
  const starts = [...new Set(rows.map(startOf))];
  const step = Math.max(1, Math.min(...rows.map((row) => endOf(row) - startOf(row)), ...starts.slice(1).map((start, i) => start - starts[i])));
  const total = (points) => points.reduce((sum, [, value]) => sum + value, 0);
  drawLines(body, [...Map.groupBy(rows, (row) => labelOf(shape, row) || column)]
    .map(([name, its]) => [name, withZeros(its.map((row) => [startOf(row), row[column] && Number(row[column])]), step, [starts[0], starts.at(-1)])])
    .sort(([, one], [, other]) => total(other) - total(one))
    .slice(0, MOST_LINES));
}
