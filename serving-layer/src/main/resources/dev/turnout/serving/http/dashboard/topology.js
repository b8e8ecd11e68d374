// Every application's graph, joined at shared topics, with the rate of records into each topic.
import { api } from './api.js';
import { byId, fill, make, makeSvg, options, setText } from './dom.js';
import { count } from './words.js';

const [WIDTH, ACROSS, GAP] = [190, 250, 20];
const keyOf = (application) => `${application.type}:${application.name}`;
const [edges, boxes] = [makeSvg('svg', { 'aria-hidden': true }), make('ul')];
byId('topology').append(edges, boxes);

let listing = { applications: [], problems: [], records: {}, at: 0 };
let rates = {};

export async function loadTopology() {
  const before = listing;
  listing = await api('topology').then((answer) => ({ ...answer, at: Date.now() }), ({ message }) => ({ ...before, records: {}, problems: [`Not current: ${message}.`] }));
  rates = Object.fromEntries(Object.entries(listing.records).filter(([topic]) => topic in before.records)
    .map(([topic, records]) => [topic, Math.max(0, (1000 * (records - before.records[topic])) / (listing.at - before.at))]));
}

function join(shown) {
  const nodes = new Map();
  for (const application of shown) {
    const ids = new Map(application.nodes.map((node) => [node.name, node.type === 'TOPIC' ? node.name : `${keyOf(application)} ${node.name}`]));
    for (const node of application.nodes) {
      const id = ids.get(node.name);
      if (!nodes.has(id)) nodes.set(id, { ...node, own: application === listing.applications[0], application: application.name, parents: [] });
      nodes.get(id).parents.push(...node.parents.map((parent) => ids.get(parent)));
    }
  }
  nodes.forEach((node) => { node.parents = node.parents.map((id) => nodes.get(id)); });
  return [...nodes.values()];
}

/** Columns by distance from the inputs. Two applications together can form a loop, which the early 0 cuts. */
function layOut(nodes) {
  const visit = (node) => {
    if (node.column === undefined) {
      node.column = 0;
      node.column = Math.max(-1, ...node.parents.map(visit)) + 1;
    }
    return node.column;
  };
  const height = (node) => Math.min(...node.parents.map((parent) => parent.row ?? 0), node.parents.length ? Infinity : 0);
  for (const [, column] of [...Map.groupBy(nodes, visit)].sort(([one], [other]) => one - other)) {
    let free = 0;
    column.sort((one, other) => height(one) - height(other)).forEach((node) => {
      node.row = Math.max(free, height(node));
      free = node.row + 1;
    });
  }
}

/** The nearest topics above a step. */
function topicsAbove(node, seen = new Set()) {
  return node.parents.filter((parent) => !seen.has(parent) && seen.add(parent)).flatMap((parent) => (parent.type === 'TOPIC' ? [parent] : topicsAbove(parent, seen)));
}

/** Each edge has a point of its own on both its boxes. One that skips a column runs in a lane of its own, in the gap above its target's row. */
function drawEdges(nodes, height) {
  const all = nodes.flatMap((to) => to.parents.map((from) => ({ from, to })));
  const share = (edge, among) => (among.indexOf(edge) + 1) / (among.length + 1);
  const top = (node) => GAP + node.row * (height + GAP);
  const skips = ({ from, to }) => to.column !== from.column + 1;
  fill(edges, all, () => makeSvg('path'), (path, edge) => {
    const { from, to } = edge;
    const start = top(from) + height * share(edge, all.filter((other) => other.from === from).sort((one, other) => one.to.row - other.to.row));
    const end = top(to) + height * share(edge, all.filter((other) => other.to === to).sort((one, other) => one.from.row - other.from.row));
    const [left, right, gutter] = [from.column * ACROSS + WIDTH, to.column * ACROSS, ACROSS - WIDTH];
    const lane = top(to) - GAP * share(edge, all.filter((other) => skips(other) && other.to.row === to.row));
    const curve = (x, y, toY) => `C${x + gutter / 2},${y} ${x + gutter / 2},${toY} ${x + gutter},${toY}`;
    const way = skips(edge) ? `${curve(left, start, lane)} H${right - gutter} ${curve(right - gutter, lane, end)}` : curve(left, start, end);
    path.setAttribute('d', `M${left},${start} ${way} m-5,-3 l5,3 l-5,3`);
  });
}

/** A step's rate is that of the topics that feed it. Ours is shown only while the speed layer reads them. */
function rateOf(node, status) {
  if (!status?.kafka_up) return null;
  if (node.type === 'TOPIC') return status.rates[node.name] ?? rates[node.name];
  if (node.type === 'SOURCE') return status.sources?.[node.name.replace('source ', '')]?.rate;
  const topics = topicsAbove(node).map((topic) => rateOf(topic, status));
  const reading = !node.own || (status.layers?.speed.state !== 'not running' && status.cassandra_up && !status.layers.speed.problem);
  return reading && topics.length ? topics.reduce((sum, rate) => sum + rate) : null;
}

export function drawTopology(chosen, status) {
  const { applications, problems } = listing;
  options(byId('application'), [['', 'All'], ...applications.map((each) => [keyOf(each), `${each.name} (${each.type.toLowerCase().replace('_', ' ')})`])], chosen);
  setText(byId('topology-problems'), problems.join(' · '));
  const nodes = join(applications.filter((each) => !chosen || keyOf(each) === chosen));
  layOut(nodes);
  fill(boxes, nodes, () => make('li', {}, make('span'), make('small')), (box, node) => {
    const rate = rateOf(node, status);
    const source = node.type === 'SOURCE' ? status?.sources?.[node.name.replace('source ', '')] : null;
    Object.assign(box.style, { left: `${node.column * ACROSS}px`, width: `${WIDTH}px`, height: '' });
    box.className = source && source.state !== 'connected' ? 'failed' : node.type === 'TOPIC' ? 'topic' : node.own ? 'own' : '';
    box.title = [node.name, node.description, source?.problem].filter(Boolean).join(' · ');
    setText(box.firstChild, node.name);
    setText(box.lastChild, [node.type === 'TOPIC' ? 'topic' : node.application, source?.state, Number.isFinite(rate) && `${count(Math.round(rate))}/s`].filter(Boolean).join(' · '));
  });
  const height = Math.max(0, ...[...boxes.children].map((box) => box.offsetHeight)) + 8;
  nodes.forEach((node, i) => Object.assign(boxes.children[i].style, { top: `${GAP + node.row * (height + GAP)}px`, height: `${height}px` }));
  const extent = (measure) => Math.max(0, ...nodes.map((node) => node[measure])) + 1;
  Object.assign(byId('topology').style, { width: `${extent('column') * ACROSS}px`, height: `${GAP + extent('row') * (height + GAP)}px` });
  drawEdges(nodes, height);
}
