// The menus, the search box and the theme. They only change the address.
import { change, link, open } from './address.js';
import { byId, options } from './dom.js';

const PERIODS = [['', 'All time'], ['24h', '24 hours'], ['7d', '7 days'], ['30d', '30 days']];
const FILTERS = ['country', 'topic', 'lang', 'window', 'until', 'compare'];
const form = byId('filters');
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** The control whose change made the present step of the history. Going on through it with the keys makes no more. */
let stepping = null;
let searched = '';

function choose(control, name, value) {
  change({ [name]: value, top: '' }, stepping === control);
  stepping = control;
}

export function showControls(state, { overview, timed }) {
  form.querySelectorAll('.of-overview').forEach((label) => { label.hidden = !overview; });
  form.querySelectorAll('.of-time').forEach((label) => { label.hidden = !timed; });
  options(form.window, PERIODS, state.window);
  if (![form.day, form.time].includes(document.activeElement)) {
    [form.day.value, form.time.value] = [state.until.slice(0, 10), state.until.slice(11, 16) || (state.until && '00:00')];
  }
  if (searched !== state.q) byId('search').q.value = state.q;
  searched = state.q;
  form.compare.checked = Boolean(state.compare);
  byId('clear').hidden = !FILTERS.some((name) => state[name]);
}

export function initialiseControls(redraw) {
  const applyTheme = () => {
    document.documentElement.dataset.theme = localStorage.getItem('theme') ?? (prefersDark.matches ? 'dark' : 'light');
  };
  applyTheme();
  form.onchange = ({ target }) => ([form.day, form.time].includes(target)
    ? choose(target, 'until', form.day.value && `${form.day.value}T${form.time.value || '00:00'}`)
    : choose(target, target.name, target.type === 'checkbox' ? target.checked : target.value));
  form.onsubmit = (event) => event.preventDefault();
  byId('application').onchange = ({ target }) => choose(target, 'app', target.value);
  ['focusout', 'pointerdown', 'popstate'].forEach((type) => addEventListener(type, () => { stepping = null; }));
  byId('clear').onclick = () => change(Object.fromEntries(FILTERS.map((name) => [name, ''])));
  byId('sign-out').hidden = !document.cookie.includes('turnout_signed_in=');
  byId('search').onsubmit = (event) => {
    event.preventDefault();
    open(link({ q: event.target.q.value.trim() }));
  };
  byId('theme').onclick = () => {
    localStorage.setItem('theme', document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');
    applyTheme();
    redraw();
  };
  prefersDark.onchange = () => { applyTheme(); redraw(); };
}
