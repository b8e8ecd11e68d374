// What the page shows is all in its address, so any state of it can be linked to.
import { queryOf } from './api.js';

const NAMES = ['page', 'view', 'scope', 'trending', 'top', 'q', 'country', 'topic', 'lang', 'window', 'until', 'compare', 'app', 'query'];
let listener = () => {};

export function address() {
  const given = new URLSearchParams(location.search);
  const state = Object.fromEntries(NAMES.map((name) => [name, given.get(name) ?? '']));
  return { ...state, country: state.country.toUpperCase(), key: given.getAll('key') };
}

export const timeOf = ({ window, until, compare }) => ({ window, until, compare });

/** The address of another page, for the same span of time. */
export const link = (state) => `?${queryOf({ ...timeOf(address()), ...state })}`;

/** With `amend`, the step is not one that Back returns to. */
export function change(state, amend = false) {
  history[amend ? 'replaceState' : 'pushState'](null, '', `?${queryOf({ ...address(), ...state })}`);
  listener();
}

/** The page that is left keeps its place for Back, and more rows of the same page keep it too. */
export function open(href) {
  const before = JSON.stringify({ ...address(), top: '' });
  history.replaceState({ ...history.state, place: scrollY }, '');
  history.pushState({ asked: Date.now() }, '', href);
  if (JSON.stringify({ ...address(), top: '' }) !== before) scrollTo(0, 0);
  listener();
}

export function onNavigation(action) {
  listener = action;
  addEventListener('popstate', async ({ state }) => {
    await action();
    if (state?.place && history.state?.place === state.place) scrollTo(0, state.place);
  });
  addEventListener('click', (event) => {
    const href = event.target.closest('a')?.getAttribute('href');
    if (href?.startsWith('?') && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      open(href);
    }
  });
}
