// Shows the page that the address names, and keeps it current.
// It polls: a browser gives one server six connections, which six tabs with a feed each would use up.
import { address, onNavigation } from './address.js';
import { api } from './api.js';
import { initialiseControls, showControls } from './controls.js';
import { listPage, rowPage, searchPage } from './detail.js';
import { byId, make } from './dom.js';
import { showOverview } from './overview.js';
import { showStatus } from './pipeline.js';
import { showRejects } from './rejects.js';
import { showSql } from './sql.js';
import { drawTopology, loadTopology } from './topology.js';
import { allShapes, hasTrend, loadShapes, shapeOf } from './views.js';

const PULSE = 1000;

/** Trends and topologies change without any record, so all is also read on a timer. */
const SLOW_PULSE = 4000;

let status = null;
let shapesOf = null;
let detail = { identity: '', parts: [] };
let reading = 0;
let shownAt = 0;
let shownPoint = '';
let topologyAt = 0;

function partsOf(state) {
  if (state.q) return searchPage(state);
  const shape = shapeOf(state.view);
  if (shape) return (state.key.length ? rowPage : listPage)(shape, state).filter(Boolean);
  return [{ element: make('section', { className: 'whole', textContent: `No view ${state.view} is served.` }), show() {} }];
}

function showDetail(state) {
  const identity = JSON.stringify([state.view, state.key, state.scope, state.trending, state.q, state.q && history.state?.asked, shapeOf(state.view)]);
  if (identity !== detail.identity) {
    byId('detail').querySelectorAll('.course').forEach((holder) => echarts.dispose(holder));
    detail = { identity, parts: partsOf(state) };
    byId('detail').replaceChildren(...detail.parts.map(({ element }) => element));
  }
  return Promise.all(detail.parts.map((part) => part.show(state)));
}

async function showPage() {
  const state = address();
  const here = location.search;
  const page = state.page === 'sql' ? 'sql' : state.view || state.q ? 'detail' : 'overview';
  ['overview', 'detail', 'sql'].forEach((id) => { byId(id).hidden = id !== page; });
  const shape = shapeOf(state.view);
  showControls(state, { overview: page === 'overview', timed: page === 'overview' || hasTrend(shape) || shape?.grain === 'window' });
  reading++;
  try {
    if (page === 'sql') await showSql(state);
    else if (allShapes().length && page === 'detail') await showDetail(state);
    else if (allShapes().length) await Promise.all([showOverview(state, () => location.search === here), showRejects()]);
  } finally {
    reading--;
    shownAt = Date.now();
  }
}

async function pulse() {
  status = await api('status', {}, { seconds: 20 }).catch(() => null);
  showStatus(status);
  const served = status?.generation && `${status.generation} ${status.catalogue}`;
  if (served && served !== shapesOf) {
    shapesOf = await loadShapes().then(() => served, () => shapesOf);
  }
  const point = JSON.stringify([shapesOf, status?.served_records]);
  if (!reading && (point !== shownPoint || Date.now() > shownAt + SLOW_PULSE)) {
    shownPoint = point;
    showPage();
  }
  if (byId('overview').hidden) return;
  if (Date.now() > topologyAt + SLOW_PULSE) {
    topologyAt = Infinity;
    loadTopology().finally(() => { topologyAt = Date.now(); });
  }
  drawTopology(address().app, status);
}

/** A hidden tab asks nothing, and says nothing of the pipeline until it has asked again. */
async function keepCurrent() {
  try {
    if (document.hidden) byId('liveness').textContent = 'Paused';
    else await pulse();
  } finally {
    setTimeout(keepCurrent, PULSE);
  }
}

initialiseControls(showPage);
onNavigation(showPage);
showPage();
keepCurrent();
