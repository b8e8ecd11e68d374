// A card that shows one answer of the API, and never one answer under another's name.
import { api, urlOf } from './api.js';
import { make, setText } from './dom.js';
import { coverage } from './words.js';

const ALL_ROWS = 100000;

/** `draw(body, rows, answer)` fills it. `pace` is the least time between two reads of one question, in milliseconds. */
export function panel({ id = '', width = '', draw, pace = 0 }) {
  const [name, about, more, csv] = [make('span'), make('small'), make('a', { textContent: 'More' }), make('a', { textContent: 'CSV' })];
  const [body, aside] = [make('div'), make('p', { className: 'aside' })];
  const element = make('section', { className: width, ...(id && { id }) }, make('h2', {}, name, make('span', { className: 'actions' }, more, csv)), about, body, aside);
  let asked = '';
  let readAt = 0;
  let rows = null;

  /** Gives the rows, or null if they could not be read. */
  async function show({ title, subtitle = '', path, parameters, exported = [path, parameters], moreLink, empty = 'No rows.' }) {
    const question = urlOf(path, parameters);
    if (question === asked && rows && Date.now() < readAt + pace) return rows;
    if (question !== asked) {
      draw(body, [], {});
      setText(aside, 'Reading…');
      aside.classList.remove('failed');
    }
    asked = question;
    setText(name, title);
    setText(about, subtitle);
    Object.assign(more, { hidden: !moreLink, ariaLabel: `More of ${title}` }).setAttribute('href', moreLink ?? '?');
    Object.assign(csv, { hidden: !exported, ariaLabel: `${title} as CSV`, href: exported ? urlOf(exported[0], { ...exported[1], top: ALL_ROWS, format: 'csv', times: 'iso' }) : '' });
    const answer = await api(path, parameters).catch((error) => ({ error }));
    if (question !== asked) return null;
    ({ rows = null } = answer);
    readAt = Date.now();
    aside.classList.toggle('failed', !rows || Boolean(answer.stale));
    if (rows) draw(body, rows, answer);
    setText(aside, rows ? [rows.length || answer.note ? '' : empty, answer.stale ? `Not current: ${answer.stale}.` : coverage(answer)].join(' ').trim() : `Not current: ${answer.error.message}.`);
    return rows;
  }

  return { element, show };
}
