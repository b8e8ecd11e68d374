// The query that lists the posts or messages behind a number.
import { Digits, queryOf } from './api.js';

const MOST_ROWS = 1000;
let provenance = {};

/** For each view in SQL, what it reads and groups by. */
export function learnProvenance(known) {
  provenance = known ?? {};
}

const literal = (value) => (value instanceof Digits || typeof value === 'boolean' ? String(value) : `'${String(value).replaceAll("'", "''")}'`);
const equals = (column, value) => (value == null ? `${column} IS NULL` : `${column} = ${literal(value)}`);
const holds = (column, value) => `array_contains(${column}, ${literal(value)})`;

/** For each built-in view: what is listed, which of those belong to a row, and their time. `timed` is for a count within a window. */
const EVENTS = 'event_id, name, city, rsvps_count FROM events';
const BUILT_IN = {
  countries: (row) => ({ listed: EVENTS, where: [equals('country', row.country)] }),
  cities: (row) => ({ listed: EVENTS, where: [equals('country', row.country), ...['state', 'city'].map((column) => equals(`coalesce(${column}, '')`, row[column]))] }),
  events: (row) => ({ listed: 'member_id, response, guests, mtime FROM rsvps', where: [equals('event_id', row.event_id)] }),
  topics: (row, timed) => (timed
    ? { listed: 'event_id, member_id, guests, mtime FROM rsvps', where: [holds('topics', row.topic), "response = 'yes'"] }
    : { listed: EVENTS, where: [holds('topics', row.topic)] }),
  keywords: (row) => ({ listed: 'event_id, country, category, keywords FROM event_keywords', where: [holds('keywords', row.keyword)] }),
  hashtags: (row) => ({ listed: 'created_at, lang, handle, text, id FROM posts', where: [holds('hashtags', row.hashtag)] }),
};

function ofBuiltIn(shape, row, scope, { from, until }) {
  const { listed, where } = BUILT_IN[shape.name](row, Boolean(from));
  const [, kind, value] = scope.match(/^([^:]+):(.*)$/s) ?? [];
  const inScope = kind === 'topic' ? holds('topics', value) : kind && equals(kind === 'lang' ? "coalesce(lang, 'und')" : kind, value);
  return { listed, where: [...where, inScope, from && `ROWTIME >= ${Date.parse(from)} AND ROWTIME < ${Date.parse(until)}`] };
}

function ofSql(shape, row) {
  const { from, where, keys, window } = provenance[shape.name];
  const values = shape.keys.map((column) => row[column]);
  if (values.some((value) => value !== null && typeof value === 'object' && !(value instanceof Digits))) return null;
  return {
    listed: `* FROM ${from}`,
    where: [where && `(${where})`, ...keys.map((key, i) => equals(/^[\w.]+$/.test(key) ? key : `(${key})`, values[i])),
      window && `ROWTIME >= ${values.at(-2)} AND ROWTIME ${window} ${values.at(-1)}`],
  };
}

/** The address of the SQL page with that query; null if the view does not tell. `span` is that of the answer that the row is in. */
export function behind(shape, row, scope, span = {}) {
  const found = provenance[shape.name] ? ofSql(shape, row) : BUILT_IN[shape.name] && ofBuiltIn(shape, row, scope, span);
  if (!found) return null;
  const where = found.where.filter(Boolean).join('\n  AND ');
  return `?${queryOf({ page: 'sql', query: `SELECT ${found.listed}${where && `\nWHERE ${where}`}\nLIMIT ${MOST_ROWS + 1}` })}`;
}
