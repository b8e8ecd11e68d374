// The pages of one view, of one row, and of a search. Each is some panels, and a function that shows them.
import { link, timeOf } from './address.js';
import { queryOf } from './api.js';
import { behind } from './behind.js';
import { drawSeries } from './course.js';
import { figures, make, setText } from './dom.js';
import { drawRows, drawTable, isChart, list, SLOW_PACE, windows } from './lists.js';
import { panel } from './panel.js';
import { drawRanking } from './ranking.js';
import { BUILT_IN, hasTrend, labelOf, linkTo, ownKeys, pathOf, shapeOf, titleOf } from './views.js';
import { scopeName, stored } from './words.js';

const FIRST_ROWS = 100;
const MOST_ROWS = 100000;

/** For a row of a built-in view: what narrows `events` to its own. */
const EVENTS_OF = {
  countries: ([country]) => ({ scope: `country:${country}` }),
  cities: ([country, state, city]) => ({ scope: `country:${country}`, 'where.state': state, 'where.city': city }),
  topics: ([topic], scope) => ({ scope, 'where.topic': topic }),
};

const topOf = (state, first) => Math.min(MOST_ROWS, Number(state.top) || first);
const moreOf = (state, first) => `?${queryOf({ ...state, top: Math.min(MOST_ROWS, 10 * topOf(state, first)) })}`;

function part(options, question) {
  const { element, show } = panel({ pace: SLOW_PACE, ...options });
  return { element, show: (state) => show(question(state)) };
}

export function listPage(shape, { scope, trending }) {
  const narrowed = { scope: scope || 'world' };
  const rows = list(shape, { id: 'rows', width: 'whole', trending: Boolean(trending), asTable: true });
  const chart = isChart(shape) && windows(shape, { id: 'course', width: 'whole' });
  return [
    chart && { element: chart.element, show: (state) => chart.show(state, narrowed) },
    { element: rows.element, show: (state) => rows.show(state, { ...narrowed, top: topOf(state, FIRST_ROWS), moreTop: 10 * topOf(state, FIRST_ROWS) }) },
  ];
}

export function rowPage(shape, { key: parts, scope: chosen }) {
  const [path, key, scope] = [pathOf(shape.name), parts.join('\0') || '\0', chosen || 'world'];
  const label = labelOf(shape, Object.fromEntries(ownKeys(shape).map((column, i) => [column, parts[i]])));
  const { filter } = BUILT_IN[shape.name] ?? {};
  const drawRow = (body, rows, span) => {
    if (shape.grain !== 'key') return drawRows(body, shape, rows.toReversed(), scope);
    if (!body.firstChild) body.append(make('h3'), make('dl', { className: 'figures plain' }),
      make('a', { className: 'onward', textContent: 'What lies behind it' }), make('a', { className: 'onward', hidden: !filter, textContent: 'Narrow the dashboard to it' }));
    const href = rows[0] && behind(shape, rows[0], scope, span);
    Object.assign(body.children[2], { hidden: !href }).setAttribute('href', href || '?');
    body.lastChild.setAttribute('href', link({ [filter]: parts[0] }));
    setText(body.firstChild, rows[0] ? labelOf(shape, rows[0]) : label);
    return figures(body.children[1], Object.fromEntries(Object.entries(rows[0] ?? {}).filter(([column]) => column !== 'series').map(([column, value]) => [column, stored(value)])));
  };
  const chart = isChart(shape) && windows(shape, { id: 'course', width: 'whole', key });
  return [
    chart && { element: chart.element, show: (state) => chart.show(state, { scope }) },
    part({ id: 'row', width: 'whole', draw: drawRow, pace: shape.grain === 'key' ? 0 : SLOW_PACE }, (state) => {
      const timed = hasTrend(shape) ? (state.window || state.until || state.compare) && timeOf(state) : shape.grain === 'window' && state.until && { until: state.until };
      return {
        title: titleOf(shape.name),
        subtitle: `${scopeName(scope)} · ${timed ? BUILT_IN[shape.name]?.timedUnit ?? 'in the chosen period' : 'all time'}`,
        path,
        parameters: { ...timed, scope, key, top: topOf(state, FIRST_ROWS) },
        empty: 'There is no such row.',
      };
    }),
    hasTrend(shape) && part({ id: 'course', width: 'whole', draw: (body, rows, span) => drawSeries(body, shape, rows, span), pace: 3000 }, (state) => ({
      title: 'Over time',
      subtitle: `${scopeName(scope)} · ${BUILT_IN[shape.name]?.timedUnit ?? BUILT_IN[shape.name]?.unit ?? 'count'} in each ${shape.bucket_hours > 1 ? 'day' : 'hour'}`,
      path,
      parameters: { ...timeOf(state), scope, key, series: true, window: state.window || (state.until || state.compare ? '' : 'all') },
    })),
    shape.scopes.length > 0 && shape.grain === 'key' && part({
      id: 'scopes',
      width: 'half',
      draw: (body, rows) => drawTable(body, 'Scopes', rows.map((row) => Object.fromEntries(Object.entries(row).filter(([column]) => !shape.keys.includes(column)))),
        ({ scope: each, ...row }) => [{ text: scopeName(each), href: link({ view: shape.name, key: parts, scope: each }) }, ...Object.values(row).map(stored)]),
    }, (state) => ({ title: 'Its scopes', subtitle: 'all time', path: `${path}/scopes`, parameters: { key, top: topOf(state, 20) }, moreLink: moreOf(state, 20), empty: 'It is in no other scope.' })),
    EVENTS_OF[shape.name] && part({ id: 'its-events', width: 'half', draw: (body, rows) => drawRanking(body, shapeOf('events'), rows, 'world') }, (state) => ({
      title: 'Its events',
      subtitle: BUILT_IN.events.unit,
      path: pathOf('events'),
      parameters: { ...EVENTS_OF[shape.name](parts, scope), top: topOf(state, 20) },
      moreLink: moreOf(state, 20),
    })),
  ];
}

export function searchPage({ q }) {
  const cells = ({ view, scope, row }) => {
    const shape = shapeOf(view);
    return row ? [{ text: labelOf(shape, row), href: linkTo(shape, row, 'world') }, titleOf(view)]
      : [{ text: scopeName(scope), href: link({ view, scope }) }, `${titleOf(view)} in this scope`];
  };
  const draw = (body, rows) => drawTable(body, 'Results',
    rows.filter(({ view }) => shapeOf(view)).map((hit) => ({ Found: hit, In: null })), ({ Found: hit }) => cells(hit));
  return [part({ id: 'found', width: 'whole', draw, pace: Infinity }, (state) => ({
    title: `Search for ${q}`, path: 'search', parameters: { q, top: topOf(state, 10) }, exported: null, moreLink: moreOf(state, 10), empty: 'No key has that text.',
  }))];
}
