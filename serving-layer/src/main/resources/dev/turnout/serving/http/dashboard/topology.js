// Every application's graph, joined at shared topics, with the rate of records into each node.
import { api, byId, chart, colour, number, options } from './dom.js';

const SYMBOLS = { TOPIC: 'roundRect', TABLE: 'rect', SOURCE: 'diamond' };
const keyOf = (application) => `${application.type}:${application.name}`;
const graph = chart(byId('topology'));
let applications = [];

export async function loadTopology() {
  ({ applications } = await api('topology'));
}

function join(shown) {
  const nodes = new Map();
  for (const application of shown) {
    const ids = new Map(application.nodes.map((node) => [node.name, node.type === 'TOPIC' ? node.name : `${keyOf(application)} ${node.name}`]));
    for (const node of application.nodes) {
      const id = ids.get(node.name);
      if (!nodes.has(id)) nodes.set(id, { ...node, id, own: application === applications[0], application: application.name, parents: [] });
      nodes.get(id).parents.push(...node.parents.map((parent) => ids.get(parent)));
    }
  }
  return nodes;
}

/** Columns by distance from the inputs. Two applications together can form a loop, which the early 0 cuts. */
function layOut(nodes, status) {
  const visit = (node) => {
    if (node.column === undefined) {
      node.column = 0;
      const parents = node.parents.map((id) => visit(nodes.get(id)));
      node.column = Math.max(-1, ...parents.map((parent) => parent.column)) + 1;
      const inflow = parents.reduce((sum, parent) => sum + parent.rate, 0);
      const measured = node.type === 'TOPIC' ? status?.rates[node.name] : status?.sources?.[node.name.replace('source ', '')]?.rate;
      node.rate = measured ?? (node.own && node.type !== 'TOPIC' && node.type !== 'TABLE' && parents.length ? inflow : NaN);
    }
    return node;
  };
  const deepestFirst = [...nodes.values()].map(visit).sort((one, other) => other.column - one.column);
  // Our own results line up on the right, each view beside its table.
  const last = deepestFirst[0]?.column;
  for (const node of deepestFirst.filter((each) => each.own && ['TABLE', 'AGGREGATE'].includes(each.type))) {
    node.column = Math.min(last + 1, ...deepestFirst.filter((child) => child.parents.includes(node.id)).map((child) => child.column)) - 1;
  }
  const columns = [];
  nodes.forEach((node) => (columns[node.column] ??= []).push(node));
  for (const column of columns.filter(Boolean)) {
    const height = (node) => node.parents.reduce((sum, id) => sum + (nodes.get(id).y ?? 0), 0) / node.parents.length || 0;
    column.sort((one, other) => height(one) - height(other)).forEach((node, i) => { node.y = (i + 0.5) / column.length; });
  }
  return columns;
}

export function drawTopology(chosen, status) {
  options(byId('application'), [['', 'All'], ...applications.map((each) => [keyOf(each), `${each.name} (${each.type.toLowerCase().replace('_', ' ')})`])], chosen);
  const nodes = join(applications.filter((each) => !chosen || keyOf(each) === chosen));
  const columns = layOut(nodes, status);
  const holder = byId('topology');
  holder.style.height = `${Math.max(160, 44 * Math.max(0, ...columns.filter(Boolean).map((column) => column.length)))}px`;
  holder.ariaLabel = [...nodes.values()].map((node) => node.name).join(', ');
  const sourceState = (node) => (node.type === 'SOURCE' ? status?.sources?.[node.name.replace('source ', '')] : null);
  graph.setOption({
    animation: false,
    grid: { left: 0, right: 0, top: 0, bottom: 16 },
    xAxis: { show: false, min: -0.5, max: columns.length - 0.5 },
    yAxis: { show: false, min: 0, max: 1, inverse: true },
    tooltip: { confine: true, formatter: ({ data }) => echarts.format.encodeHTML(data.about ?? '') },
    series: [{
      type: 'graph',
      coordinateSystem: 'cartesian2d',
      symbolSize: 13,
      edgeSymbol: ['none', 'arrow'],
      edgeSymbolSize: 6,
      lineStyle: { color: colour('muted'), opacity: 0.4 },
      label: { show: true, position: 'bottom', fontSize: 12, color: colour('text'), backgroundColor: colour('card'), formatter: ({ data }) => data.caption },
      data: [...nodes.values()].map((node) => ({
        name: node.id,
        value: [node.column, node.y],
        symbol: SYMBOLS[node.type] ?? 'circle',
        itemStyle: { color: colour(sourceState(node) && sourceState(node).state !== 'connected' ? 'bad' : node.type === 'TOPIC' ? 'warm' : node.own ? 'accent' : 'muted') },
        caption: [node.name, sourceState(node)?.state, Number.isNaN(node.rate) ? '' : `${number(Math.round(node.rate))}/s`].filter(Boolean).join(' · '),
        about: [node.application, node.type.toLowerCase().replace('_', ' '), node.description, sourceState(node)?.problem].filter(Boolean).join(' · '),
      })),
      links: [...nodes.values()].flatMap((node) => node.parents.map((source) => ({ source, target: node.id }))),
    }],
  });
}
