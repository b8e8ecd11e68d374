// Every value reaches the page through textContent, so users' text stays text.
// Elements are reused rather than rebuilt, which keeps focus and avoids flicker.

export const byId = (id) => document.getElementById(id);
export const number = (value) => (typeof value === 'number' ? value.toLocaleString('en', { maximumFractionDigits: 2 }) : value ?? '–');
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const regions = new Intl.DisplayNames(['en'], { type: 'region' });
export const countryName = (code) => (/^[A-Z]{2}$/.test(code) ? regions.of(code) : code);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Gives the parent one child for each item. */
export function fill(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  items.forEach((item, i) => update(parent.children[i] ?? parent.appendChild(create()), item));
}

export function figures(list, values) {
  fill(list, Object.entries(values), () => make('div', {}, make('dt'), make('dd')), (figure, [name, value]) => {
    setText(figure.firstChild, name);
    setText(figure.lastChild, number(value));
  });
}

export function table(holder, headers, rows, whenEmpty) {
  if (!holder.firstChild) holder.append(make('table', {}, make('thead', {}, make('tr')), make('tbody')), make('p', { className: 'aside' }));
  const [grid, aside] = holder.children;
  grid.hidden = rows.length === 0;
  setText(aside, rows.length ? '' : whenEmpty);
  fill(grid.tHead.rows[0], headers, () => make('th', { scope: 'col' }), setText);
  fill(grid.tBodies[0], rows, () => make('tr'), (row, cells) => fill(row, cells, () => make('td'), (cell, value) => {
    setText(cell, number(value));
    cell.title = cell.textContent;
  }));
}

/** Options are [value, label]. A menu that is open is left alone. */
export function options(select, choices, chosen) {
  if (document.activeElement === select && select.value === chosen) return;
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  fill(select, all, () => make('option'), (option, [value, label]) => {
    option.value = value;
    setText(option, label);
  });
  select.value = chosen;
}

export async function api(path, init) {
  const response = await fetch(`api/${path}`, init);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

export function chart(element) {
  const instance = echarts.init(element, null, { renderer: 'svg' });
  new ResizeObserver(() => instance.resize()).observe(element);
  return instance;
}
