// Ties the panels to the filters in the URL and to the server's feed of changes.
import { byId, countryName, figures, options, setText } from './dom.js';
import { refreshLists } from './lists.js';
import { createMap } from './map.js';
import { refreshTables, showStatus, span } from './pipeline.js';
import { drawTopology, loadTopology } from './topology.js';

const STALE_SECONDS = 15;
const LANGUAGES = ['en', 'es', 'pt', 'fr', 'de', 'it', 'nl', 'pl', 'ro', 'tr', 'ru', 'ar', 'hi', 'id', 'ja', 'ko', 'th', 'zh'];
const languageNames = new Intl.DisplayNames(['en'], { type: 'language' });
const form = byId('filters');
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

let status = null;
let heard = Date.now();
let refreshing = false;
let again = false;

function filters() {
  const given = new URLSearchParams(location.search);
  const value = (name) => given.get(name) ?? '';
  return { country: value('country').toUpperCase(), topic: value('topic'), lang: value('lang'), app: value('app') };
}

function choose(name, value) {
  const chosen = name ? { ...filters(), [name]: value } : {};
  history.pushState(null, '', `?${new URLSearchParams(Object.entries(chosen).filter(([, each]) => each))}`);
  refresh();
}

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (prefersDark.matches ? 'dark' : 'light');
}

applyTheme();
const drawMap = await createMap((country) => choose('country', country === filters().country ? '' : country));

function showDistribution({ countries, cities, topics }, chosen) {
  byId('clear').hidden = !(chosen.country || chosen.topic || chosen.lang);
  options(form.lang, [['', 'All'], ...LANGUAGES.map((code) => [code, languageNames.of(code)])], chosen.lang);
  if (!countries || !cities || !topics) return;
  const named = countries.map((row) => [row.country, countryName(row.country)]).sort((one, other) => one[1].localeCompare(other[1]));
  options(form.country, [['', 'World'], ...named], chosen.country);
  options(form.topic, [['', 'All'], ...topics.map((row) => row.topic).sort().map((topic) => [topic, topic])], chosen.topic);
  const shown = countries.filter((row) => !chosen.country || row.country === chosen.country);
  const total = (column) => shown.reduce((sum, row) => sum + row[column], 0);
  figures(byId('totals'), { RSVPs: total('rsvps_count'), 'Members going': total('number_rsvps'), 'Their guests': total('guests_count'), Events: total('events'), Countries: shown.length });
  drawMap(countries, cities, chosen.country);
}

/** One refresh at a time, so that an older answer never lands on a newer one. */
async function refresh() {
  again = true;
  if (refreshing) return;
  refreshing = true;
  try {
    while (again) {
      again = false;
      const chosen = filters();
      const [rows] = await Promise.all([refreshLists(chosen, choose), refreshTables(status)]);
      showDistribution(rows, chosen);
      drawTopology(chosen.app, status);
    }
  } finally {
    refreshing = false;
  }
}

function showLiveness() {
  const silent = (Date.now() - heard) / 1000;
  const lost = silent > STALE_SECONDS;
  if (!status && !lost) return;
  const stale = lost || status.lag === null || status.freshness_seconds > STALE_SECONDS;
  setText(byId('liveness'), lost ? 'Stale: no connection' : stale ? `Stale${status.lag ? `: ${span(status.freshness_seconds)} behind` : ''}` : 'Live');
  byId('liveness').classList.toggle('bad', stale);
  const problems = lost ? [`Turnout has not answered for ${span(silent)}. The figures below are from before that.`] : status.problems;
  setText(byId('problems'), problems.join(' · '));
  byId('problems').hidden = problems.length === 0;
}

function listen() {
  const feed = new EventSource('api/events');
  feed.addEventListener('change', refresh);
  feed.addEventListener('status', ({ data }) => {
    const before = status;
    status = JSON.parse(data);
    heard = Date.now();
    if ('simulated' in status) byId('simulated').hidden = status.simulated === 0;
    showStatus(status);
    showLiveness();
    drawTopology(filters().app, status);
    if (before?.generation !== status.generation) refreshAll();
  });
  // Browsers reconnect by themselves, except after an error status.
  feed.onerror = () => feed.readyState === EventSource.CLOSED && setTimeout(listen, 5000);
}

/** Trends and topologies change without any record, so they are also read on a timer. */
async function refreshAll() {
  await loadTopology().catch(() => 'The status says what is wrong.');
  refresh();
}

form.onchange = ({ target }) => choose(target.name, target.value);
byId('application').onchange = ({ target }) => choose('app', target.value);
byId('clear').onclick = () => choose();
byId('theme').onclick = () => {
  localStorage.setItem('theme', document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
  applyTheme();
  refresh();
};
prefersDark.onchange = () => { applyTheme(); refresh(); };
window.onpopstate = refresh;
setInterval(showLiveness, 1000);
setInterval(refreshAll, 10000);
listen();
refreshAll();
