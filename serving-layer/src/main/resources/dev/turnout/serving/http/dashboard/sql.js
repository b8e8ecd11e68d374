// The SQL page.
import { link } from './address.js';
import { api } from './api.js';
import { byId, setText, table } from './dom.js';
import { count, stored } from './words.js';

export async function showDefinitions() {
  const { rows = [], message } = await api('sql').catch((error) => error);
  table(byId('definitions'), ['Name', 'Kind', 'Topic', 'State', 'Rejects', 'Definition'],
    rows.map((row) => [{ text: row.name, href: row.kind === 'view' && link({ view: row.name }) }, row.kind, row.topic, row.state, count(row.rejects), row.definition]),
    message ? `Cannot be read: ${message}.` : 'Nothing is defined yet. turnout sql runs a script.');
}

byId('select').onsubmit = async (event) => {
  event.preventDefault();
  const [state, button] = [byId('select-state'), event.target.querySelector('button')];
  button.disabled = true;
  state.classList.remove('failed');
  setText(state, 'Running. The first query starts Spark, which takes some seconds.');
  table(byId('selected'), [], [], '');
  const { columns, rows, complete, failures, message } = await api('select', {}, { method: 'POST', body: event.target.query.value, seconds: 150 }).catch((error) => error);
  button.disabled = false;
  state.classList.toggle('failed', !rows);
  setText(state, rows ? `${complete ? '' : 'The first '}${count(rows.length)} ${rows.length === 1 ? 'row' : 'rows'}.${failures.map((cause) => ` Warning: ${cause}.`).join('')}` : message);
  if (rows) table(byId('selected'), columns, rows.map((row) => columns.map((column) => stored(row[column]))), '');
};
