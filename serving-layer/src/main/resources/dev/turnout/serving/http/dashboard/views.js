// What the page knows of each view: its shape from the server, and for the built-in ones, how to name a row.
import { link } from './address.js';
import { api, Digits } from './api.js';
import { behind, learnProvenance } from './behind.js';
import { countryName, stored, utc } from './words.js';

const RSVPS = 'RSVPs, with guests and waiting lists';
const place = (row) => [row.city, row.state, countryName(row.country)].filter(Boolean).join(', ');

export const BUILT_IN = {
  countries: { title: 'Countries', unit: RSVPS, label: (row) => countryName(row.country), filter: 'country' },
  cities: { title: 'Cities', unit: RSVPS, label: place },
  events: { title: 'Events', unit: RSVPS, label: (row) => row.name ?? row.event_id },
  topics: { title: 'Topics', unit: RSVPS, timedUnit: 'yes responses', label: (row) => row.topic, filter: 'topic' },
  keywords: { title: 'Keywords', unit: 'events', label: (row) => row.keyword },
  hashtags: { title: 'Hashtags', unit: 'posts', label: (row) => `#${row.hashtag}` },
};

let shapes = [];

export async function loadShapes() {
  const { rows, provenance } = await api('views');
  learnProvenance(provenance);
  shapes = rows;
}

export const allShapes = () => shapes;
export const shapeOf = (name) => shapes.find((shape) => shape.name.toLowerCase() === name.toLowerCase());
export const titleOf = (name) => BUILT_IN[name]?.title ?? name;
export const pathOf = (name) => `views/${encodeURIComponent(name)}`;
export const hasTrend = (shape) => shape?.bucket_hours > 0;
export const ownKeys = (shape) => (shape.grain === 'window' ? shape.keys.slice(0, -2) : shape.keys);

/** The server stores a null in a key as this character. */
const NULL = '\u0001';

const textOf = (value) => (typeof value === 'object' && !(value instanceof Digits) ? JSON.stringify(value) : String(value));

export const keyOf = (shape, row) => ownKeys(shape).map((column) => (row[column] === null ? NULL : textOf(row[column])));
export const labelOf = (shape, row) => BUILT_IN[shape.name]?.label(row) ?? ownKeys(shape).map((column) => stored(row[column])).join(', ');

/** A window's link ends with that window. */
export function linkTo(shape, row, scope) {
  const until = shape.grain === 'window' && { until: new Date(Number(row[shape.keys.at(-2)]) + 1).toISOString() };
  return ownKeys(shape).length ? link({ view: shape.name, key: keyOf(shape, row), scope: scope === 'world' ? '' : scope, ...until }) : null;
}

/** The key and the ranking measure come first, so that they are never pushed off the screen. */
export function columnsOf(shape, row = {}) {
  const first = [...shape.keys, ...(BUILT_IN[shape.name] ? ['name'] : []), shape.order.replace(/ DESC$/, '')];
  return [...new Set([...first.filter((column) => column in row), ...Object.keys(row).filter((column) => column !== 'series')])];
}

/** A row's cells. The first leads to the row's own page, and each measure to what lies behind it. */
export function cellsOf(shape, row, scope, span) {
  const href = behind(shape, row, scope, span);
  return columnsOf(shape, row).map((column, i) => {
    const value = row[column];
    const text = shape.grain === 'window' && shape.keys.slice(-2).includes(column) ? `${utc(Number(value))} UTC` : stored(value);
    const measures = value instanceof Digits && !shape.keys.includes(column) && !/^(.*lat|.*lon|previous|change|expected|score)$/.test(column);
    return i === 0 && ownKeys(shape).length ? { text: text || '(empty)', href: linkTo(shape, row, scope) } : { text, href: measures && href };
  });
}
