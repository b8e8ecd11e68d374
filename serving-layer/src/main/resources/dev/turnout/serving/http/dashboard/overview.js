// The first page: the map, the top of every view, and the filters that narrow them.
import { link } from './address.js';
import { api } from './api.js';
import { byId, figures, options, setText } from './dom.js';
import { isChart, list, windows } from './lists.js';
import { createMap } from './map.js';
import { allShapes, BUILT_IN, hasTrend, shapeOf } from './views.js';
import { count, countryName, languageName, scopeName } from './words.js';

const SHOWN = 8;
const MENU_PACE = 15000;

/** The map and the totals need more rows than a list shows. */
const TOP = { countries: 300, cities: 100 };

/** In the order in which they apply, since a list has one scope at a time. */
const FILTERS = { topic: 'topic', country: 'country', lang: 'language' };

const drawMap = await createMap();
const form = byId('filters');
let panels = [];
let builtFor = '';
let builtIn = null;
let totalsOf = null;
let menus = { at: 0, topic: [], lang: [] };

/** The built-in lists are made once, so that they keep their rows while other views come and go. */
function build() {
  const top = (name, trending) => ({ name, ...list(shapeOf(name), { id: `${trending ? 'trending-' : ''}${name}`, trending, shown: SHOWN }) });
  builtIn ??= [...Object.keys(BUILT_IN).map((name) => top(name, false)), top('keywords', true), top('hashtags', true)];
  const own = allShapes().filter(({ name }) => !BUILT_IN[name]).flatMap((shape) => {
    const card = { id: `view-${shape.name}`, width: 'half', moreLink: link({ view: shape.name }) };
    return [isChart(shape) ? windows(shape, card) : list(shape, card), ...(hasTrend(shape) ? [list(shape, { width: 'half', trending: true })] : [])]
      .map((each) => ({ name: shape.name, ...each }));
  });
  byId('panels').replaceChildren(...builtIn.map(({ element }) => element));
  byId('user-views').replaceChildren(...own.map(({ element }) => element));
  return [...builtIn, ...own];
}

/** The scope that the filters give a view, and which of them it cannot follow. */
function narrow(shape, state) {
  const chosen = Object.keys(FILTERS).filter((kind) => state[kind]);
  const applied = chosen.find((kind) => shape.scopes.includes(kind));
  const ignored = chosen.filter((kind) => kind !== applied).map((kind) => FILTERS[kind]);
  return { scope: applied ? `${applied}:${state[applied]}` : 'world', note: ignored.length ? `not narrowed by the ${ignored.join(' or the ')}` : '' };
}

function showTotals(countries, { country }) {
  const shown = countries.filter((row) => !country || row.country === country);
  const total = (column) => shown.reduce((sum, row) => sum + row[column], 0);
  figures(byId('totals'), {
    'RSVPs in all': count(total('rsvps_count')),
    '= members going': count(total('number_rsvps')),
    '+ their guests': count(total('guests_count')),
    '+ going or waiting when first seen': count(total('rsvps_count') - total('number_rsvps') - total('guests_count')),
    Events: count(total('events')),
    Countries: count(shown.length),
  });
}

async function showMenus(countries, state) {
  const named = (values, nameOf) => values.map((value) => [value, nameOf(value)]).sort(([, one], [, other]) => one.localeCompare(other));
  const scopes = async (view, kind) => (await api(`views/${view}/scopes`, { top: 100000 })).rows
    .filter(({ scope }) => scope.startsWith(`${kind}:`)).map(({ scope }) => scope.slice(kind.length + 1));
  if (Date.now() > menus.at + MENU_PACE) {
    menus = await Promise.all([scopes('keywords', 'topic'), scopes('hashtags', 'lang')]).then(([topic, lang]) => ({ at: Date.now(), topic, lang }), () => menus);
  }
  menus.country = countries?.map((row) => row.country) ?? [...form.country.options].slice(1).map(({ value }) => value);
  options(form.country, [['', 'World'], ...named(menus.country, countryName)], state.country, countryName);
  options(form.topic, [['', 'All'], ...named(menus.topic, String)], state.topic);
  options(form.lang, [['', 'All'], ...named(menus.lang, languageName)], state.lang, languageName);
}

export async function showOverview(state, isCurrent) {
  if (JSON.stringify(allShapes()) !== builtFor) {
    panels = build();
    builtFor = JSON.stringify(allShapes());
  }
  const others = [state.topic && 'topic', state.lang && 'language', (state.window || state.until) && 'period'].filter(Boolean);
  setText(byId('map-scope'), `${scopeName(state.country ? `country:${state.country}` : 'world')}${others.length ? ` · not narrowed by the ${others.join(' or the ')}` : ''}`);
  if (totalsOf !== state.country) {
    figures(byId('totals'), {});
    drawMap([], [], state.country);
  }
  const [countries, cities] = await Promise.all(panels.map(({ name, show }) => show(state, { ...narrow(shapeOf(name), state), top: TOP[name] ?? SHOWN })));
  if (!isCurrent()) return;
  setText(byId('map-state'), countries && cities ? '' : 'Not current: the figures cannot be read.');
  totalsOf = countries && cities ? state.country : totalsOf === state.country ? totalsOf : null;
  if (countries && cities) {
    showTotals(countries, state);
    drawMap(countries, cities, state.country);
  }
  await showMenus(countries, state);
}
