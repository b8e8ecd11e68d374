// A view's list, on the overview and on a page of its own.
import { link, timeOf } from './address.js';
import { drawWindows, numericColumn } from './course.js';
import { make, table } from './dom.js';
import { panel } from './panel.js';
import { drawRanking } from './ranking.js';
import { BUILT_IN, cellsOf, columnsOf, hasTrend, pathOf, titleOf } from './views.js';
import { scopeName } from './words.js';

/** Reads that add up a window, or look through a view, are repeated no more often than this. */
export const SLOW_PACE = 10000;
const WINDOWS = 2000;

export function drawTable(body, label, rows, cells, headers = Object.keys(rows[0] ?? {})) {
  const holder = body.firstChild ?? body.appendChild(make('div', { className: 'table', tabIndex: 0, role: 'region', ariaLabel: label }));
  table(holder, headers, rows.map(cells), '');
}

export const drawRows = (body, shape, rows, scope, span) => drawTable(body, `Rows of ${shape.name}`, rows, (row) => cellsOf(shape, row, scope, span), columnsOf(shape, rows[0]));

/** A built-in view is a ranking unless `asTable`. `shown` cuts the rows that are drawn, and not those that `show` gives. */
export function list(shape, { id, width, trending = false, asTable = false, shown = Infinity }) {
  let scope = 'world';
  const draw = (body, rows, span) => (BUILT_IN[shape.name] && !asTable
    ? drawRanking(body, shape, rows.slice(0, shown), scope, span)
    : drawRows(body, shape, rows, scope, span));
  const { element, show } = panel({ id, width, draw });
  let last = { question: '', at: 0 };
  return {
    element,
    show(state, { scope: chosen, top, note = '', moreTop = 100 }) {
      scope = chosen;
      const { window, until, compare } = hasTrend(shape) ? timeOf(state) : {};
      const timed = { scope, top, window, until, trending, compare: !trending && compare };
      const flat = !window && !until && !timed.compare;
      const question = JSON.stringify(timed);
      if (!flat && question === last.question && Date.now() < last.at + SLOW_PACE) return last.rows;
      const known = BUILT_IN[shape.name];
      const rows = show({
        title: trending ? `Trending ${shape.name}` : titleOf(shape.name),
        subtitle: [scopeName(scope), ((trending || !flat) && known?.timedUnit) || known?.unit, !hasTrend(shape) && (state.window || state.until) && 'all time', note].filter(Boolean).join(' · '),
        path: trending && flat ? `trending/${shape.name}` : pathOf(shape.name),
        parameters: trending && flat ? { scope, top } : timed,
        exported: [pathOf(shape.name), timed],
        moreLink: link({ view: shape.name, scope: scope === 'world' ? '' : scope, trending, top: moreTop }),
        empty: 'Nothing here yet.',
      });
      last = { question, at: Date.now(), rows };
      return rows;
    },
  };
}

export const isChart = (shape) => shape.grain === 'window' && numericColumn(shape);

/** A windowed view, or one key of it, over time. */
export function windows(shape, { id, width, key, moreLink }) {
  const { element, show } = panel({ id, width, pace: SLOW_PACE, draw: (body, rows) => drawWindows(body, shape, rows, rows.length === WINDOWS) });
  return {
    element,
    show: (state, { scope }) => show({
      title: shape.name,
      subtitle: `${scopeName(scope)} · ${numericColumn(shape)} in each window, UTC, and 0 where there is no row`,
      path: pathOf(shape.name),
      parameters: { scope, key, series: true, until: state.until, top: WINDOWS },
      moreLink,
    }),
  };
}
