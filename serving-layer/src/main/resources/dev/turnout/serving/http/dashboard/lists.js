// The ranked lists.
import { api, byId, countryName, fill, make, number, setText } from './dom.js';

const SHOWN = 8;
const inCountry = ({ country }) => (country ? `country:${country}` : 'world');
const inTopic = (filters) => (filters.topic ? `topic:${filters.topic}` : inCountry(filters));
const inLanguage = ({ lang }) => (lang ? `lang:${lang}` : 'world');
const keyword = (row) => row.keyword;
const hashtag = (row) => `#${row.hashtag}`;
const NO_RSVPS = 'No events or RSVPs yet. Send some with turnout ingest.';
const NO_TREND = 'Nothing is rising against its own past just now.';

// picks names the filter that a row sets, and the column that holds its value.
const LISTS = {
  countries: { scope: () => 'world', top: 300, label: (row) => countryName(row.country), picks: 'country', empty: NO_RSVPS },
  cities: { scope: inCountry, top: 100, label: (row) => `${row.city}, ${row.state || row.country}`, empty: NO_RSVPS },
  events: { scope: inCountry, label: (row) => row.name ?? row.event_id, empty: NO_RSVPS },
  topics: { scope: inCountry, top: 50, label: (row) => row.topic, picks: 'topic', empty: NO_RSVPS },
  keywords: { scope: inTopic, label: keyword, empty: 'No event here has keywords yet.' },
  hashtags: { scope: inLanguage, label: hashtag, empty: 'No posts with hashtags here yet.' },
  'trending-keywords': { path: 'trending/keywords', scope: inTopic, label: keyword, empty: NO_TREND },
  'trending-hashtags': { path: 'trending/hashtags', scope: inLanguage, label: hashtag, empty: NO_TREND },
};

const measure = (row) => row.rsvps_count ?? row.count;
const scopeName = (scope) => (scope === 'world' ? '' : scope.startsWith('country:') ? countryName(scope.slice(8)) : scope.replace(/^\w+:/, ''));

function sparkline() {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  svg.setAttribute('aria-hidden', 'true');
  svg.append(document.createElementNS(svg.namespaceURI, 'polyline'));
  return svg;
}

function draw(section, list, rows, filters, choose) {
  const most = Math.max(1, ...rows.map(measure));
  const create = () => make('li', {}, make(list.picks ? 'button' : 'div', { className: 'row' },
    make('span', { className: 'label' }), ...(list.path ? [sparkline()] : []), make('span', { className: 'value' })));
  fill(section.querySelector('ol'), rows.slice(0, SHOWN), create, ({ firstChild: line }, row) => {
    setText(line.firstChild, list.label(row));
    setText(line.lastChild, number(measure(row)));
    line.title = list.path ? `${row.count} now, ${row.expected} expected` : list.label(row);
    line.style.setProperty('--share', list.path ? 0 : `${(100 * measure(row)) / most}%`);
    if (list.picks) {
      const chosen = filters[list.picks] === row[list.picks];
      line.setAttribute('aria-pressed', chosen);
      line.onclick = () => choose(list.picks, chosen ? '' : row[list.picks]);
    }
    if (row.series) {
      const peak = Math.max(1, ...row.series);
      line.querySelector('polyline').setAttribute('points', row.series.map((count, i) => `${1 + (88 * i) / (row.series.length - 1)},${17 - (16 * count) / peak}`).join(' '));
    }
  });
}

async function refresh(id, list, filters, choose) {
  const section = byId(id);
  if (!section.querySelector('ol')) {
    section.firstChild.append(make('small'), ...(list.path ? [] : [make('a', { textContent: 'CSV', ariaLabel: `${id} as CSV` })]));
    section.append(make('ol'), make('p', { className: 'aside' }));
  }
  const scope = list.scope(filters);
  const path = `${list.path ?? `views/${id}`}?scope=${encodeURIComponent(scope)}`;
  const aside = section.lastChild;
  try {
    const { rows } = await api(`${path}&top=${list.top ?? SHOWN}`);
    draw(section, list, rows, filters, choose);
    setText(section.querySelector('small'), scopeName(scope));
    section.querySelector('a')?.setAttribute('href', `api/${path}&format=csv&top=100000`);
    setText(aside, rows.length ? '' : list.empty);
    aside.classList.remove('failed');
    return rows;
  } catch (error) {
    setText(aside, `Not current: ${error.message}`);
    aside.classList.add('failed');
    return null;
  }
}

/** Gives each list's rows by its id; null for one that could not be read, and that keeps its old rows. */
export async function refreshLists(filters, choose) {
  return Object.fromEntries(await Promise.all(Object.entries(LISTS).map(async ([id, list]) => [id, await refresh(id, list, filters, choose)])));
}
