// Numbers, times and names, as people read them.
import { Digits } from './api.js';

const regions = new Intl.DisplayNames(['en'], { type: 'region' });
const languages = new Intl.DisplayNames(['en'], { type: 'language' });

export const countryName = (code) => (/^[A-Z]{2}$/.test(code) ? regions.of(code) : code);
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? (code === 'und' ? 'Undetermined' : languages.of(code)) : code);

/** For Turnout's own counts. */
export const count = (value) => (value == null ? '–' : Number(value).toLocaleString('en'));

/** For any other value: a year or an id must not get separators, nor a fraction be rounded. */
export function stored(value) {
  if (value == null) return '–';
  if (Array.isArray(value)) return value.map((item) => (Array.isArray(item) ? `(${stored(item)})` : stored(item))).join(', ');
  return typeof value === 'object' && !(value instanceof Digits) ? JSON.stringify(value) : String(value);
}

export const utc = (time) => new Date(time).toISOString().slice(0, 19).replace('T', ' ').replace(/( 00:00)?:00$/, '');
export const clock = (time) => new Date(time).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' });

export function span(seconds) {
  if (seconds == null) return '–';
  return seconds < 90 ? `${seconds.toFixed(seconds < 10 ? 1 : 0)} s` : seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export function scopeName(scope) {
  const [, kind, value] = scope.match(/^([^:]+):(.*)$/s) ?? [];
  return kind === 'country' ? countryName(value) : kind === 'lang' ? languageName(value) : kind ? `${kind} ${value}` : 'World';
}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** Which dates an answer covers, how fresh it is, and why it is empty. */
export function coverage({ from, until, note, freshness_seconds: behind, complete }) {
  const freshness = behind == null ? 'freshness unknown' : behind < 1 ? 'up to date' : `${span(behind)} behind`;
  return [note && sentence(note), from && `${utc(from)} to ${utc(until)} UTC, ${freshness}.`, complete === false && 'Time ran out, so there may be more.']
    .filter(Boolean).join(' ');
}
