// The SQL page. The query that has been run is in the address, and one that is being typed outlasts a visit elsewhere.
import { change, link } from './address.js';
import { api, urlOf } from './api.js';
import { byId, make, setText, table } from './dom.js';
import { allShapes, BUILT_IN } from './views.js';
import { count, stored } from './words.js';

const form = byId('select');
const [runButton, csvButton] = form.querySelectorAll('button');
let shown = '';
let runs = 0;

function say(text, failed = false) {
  byId('select-state').classList.toggle('failed', failed);
  setText(byId('select-state'), text);
}

async function run(query) {
  const own = ++runs;
  shown = query;
  form.query.value = query;
  sessionStorage.setItem('query', query);
  say('Running. The first query over history starts Spark, which takes some seconds.');
  table(byId('selected'), [], [], '');
  runButton.disabled = true;
  const { columns, rows, complete, failures, message } = await api('select', {}, { method: 'POST', body: query, seconds: 600 }).catch((error) => error);
  if (own !== runs) return;
  runButton.disabled = false;
  say(rows ? `${complete ? '' : 'The first '}${count(rows.length)} ${rows.length === 1 ? 'row' : 'rows'}.${failures.map((cause) => ` Warning: ${cause}.`).join('')}` : message, !rows);
  if (rows) table(byId('selected'), columns, rows.map((row) => columns.map((column) => stored(row[column]))), '');
}

export async function showSql({ query }) {
  if (query && query !== shown) run(query);
  const { rows = [], built_in: tables = {}, message } = await api('sql').catch((error) => error);
  table(byId('definitions'), ['Name', 'Kind', 'Topic', 'State', 'Rejects', 'Definition'],
    rows.map((row) => [{ text: row.name, href: row.kind === 'view' && link({ view: row.name }) }, row.kind, row.topic, row.state, count(row.rejects), row.definition]),
    message ? `Cannot be read: ${message}.` : 'Nothing is defined yet. turnout sql runs a script.');
  table(byId('built-in'), ['Name', 'Kind', 'Columns'], [
    ...Object.entries(tables).map(([name, columns]) => [name, 'table', columns]),
    ...allShapes().filter(({ name }) => BUILT_IN[name] && !tables[name]).map(({ name, keys, columns }) => [{ text: name, href: link({ view: name }) }, 'view', [...keys, ...columns].join(', ')]),
  ], '');
}

form.query.value = sessionStorage.getItem('query') ?? form.query.value;
form.query.oninput = () => sessionStorage.setItem('query', form.query.value);

form.onsubmit = (event) => {
  event.preventDefault();
  run(form.query.value);
  change({ query: shown });
};

csvButton.onclick = async () => {
  csvButton.disabled = true;
  try {
    const response = await fetch(urlOf('select', { format: 'csv', times: 'iso' }), { method: 'POST', body: form.query.value });
    if (!response.ok) throw new Error((await response.json()).error);
    const file = URL.createObjectURL(await response.blob());
    make('a', { href: file, download: 'query.csv' }).click();
    URL.revokeObjectURL(file);
    say('Saved as query.csv.');
  } catch ({ message }) {
    say(message, true);
  } finally {
    csvButton.disabled = false;
  }
};
