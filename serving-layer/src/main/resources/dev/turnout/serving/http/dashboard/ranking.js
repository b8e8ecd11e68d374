// The rows of a built-in view, as bars.
import { address, change } from './address.js';
import { behind } from './behind.js';
import { fill, make, makeSvg, setText } from './dom.js';
import { BUILT_IN, labelOf, linkTo } from './views.js';
import { count } from './words.js';

const measure = (row) => Number(row.rsvps_count ?? row.count);

const createLine = () => make('li', { className: 'row' }, make('a', { className: 'label' }), makeSvg('svg', { 'aria-hidden': true }, makeSvg('polyline')),
  make('a', { className: 'value' }), make('button', { type: 'button', className: 'filter' }));

function sparkline(svg, series = []) {
  const peak = Math.max(1, ...series);
  svg.style.display = series.length > 1 ? '' : 'none';
  svg.firstChild.setAttribute('points', series.map((each, i) => `${1 + (58 * i) / Math.max(1, series.length - 1)},${17 - (16 * each) / peak}`).join(' '));
}

export function drawRanking(body, shape, rows, scope, span) {
  const most = Math.max(1, ...rows.map(measure));
  fill(body.firstChild ?? body.appendChild(make('ol')), rows, createLine, (line, row) => {
    const [label, svg, value, button] = line.children;
    const { filter } = BUILT_IN[shape.name];
    setText(label, labelOf(shape, row));
    label.setAttribute('href', linkTo(shape, row, scope));
    sparkline(svg, row.series);
    setText(value, count(measure(row)) + (row.change ? ` (${row.change < 0 ? '−' : '+'}${count(Math.abs(row.change))})` : ''));
    value.title = `${row.expected ? `${row.expected} expected. ` : ''}List what lies behind it`;
    value.setAttribute('href', behind(shape, row, scope, span));
    line.style.setProperty('--share', row.series ? 0 : `${(100 * measure(row)) / most}%`);
    const chosen = address()[filter] === row[filter];
    Object.assign(button, { hidden: !filter, ariaLabel: `Show only ${label.textContent}`, ariaPressed: String(chosen), onclick: () => change({ [filter]: chosen ? '' : row[filter] }) });
  });
}
