// The rejects, each with its whole reason, and when it is opened, its record.
import { api } from './api.js';
import { byId, make, setText } from './dom.js';
import { clock } from './words.js';

const [list, aside, more] = [...byId('rejects').children].slice(1);
let shown = 10;
let lines = new Map();

function createLine(row) {
  const line = make('details', {}, make('summary', {}, make('span', {}, row.reason), ' ', make('small', {}, `${row.origin} · ${clock(row.time)}`)), make('pre'));
  line.ontoggle = async () => {
    if (!line.open) return;
    const { rows: [whole] = [], message } = await api('rejects', { id: row.id }).catch((error) => error);
    setText(line.lastChild, whole?.record ?? message ?? 'It is no longer a reject.');
  };
  return make('li', {}, line);
}

export async function showRejects() {
  const { rows, message } = await api('rejects', { top: shown + 1 }).catch((error) => error);
  setText(aside, !rows ? `Not current: ${message}.` : rows.length ? '' : 'Every record so far could be read.');
  if (!rows) return;
  more.hidden = rows.length <= shown;
  // Each keeps its own element, and one that is open stays while newer ones push it down.
  const opened = [...lines].filter(([, line]) => line.firstChild.open);
  lines = new Map([...rows.slice(0, shown).map((row) => [row.id, lines.get(row.id) ?? createLine(row)]), ...opened]);
  const kept = new Set(lines.values());
  [...list.children].filter((line) => !kept.has(line)).forEach((line) => line.remove());
  [...kept].forEach((line, i) => { if (list.children[i] !== line) list.insertBefore(line, list.children[i] ?? null); });
}

more.onclick = () => {
  shown = Math.min(99999, 10 * shown - 1);
  showRejects();
};
