// The pipeline's health. What the status does not know is shown as unknown, and never as it last was.
import { api } from './api.js';
import { byId, figures, setText, table } from './dom.js';
import { clock, count, span } from './words.js';

const STALE_SECONDS = 15;

/** Why a batch run was refused. It is shown until the next request, or until what kept the batch layer away is seen to end. */
let refusal = null;
let able = false;

byId('run-batch').onclick = () => api('batch', {}, { method: 'POST' }).then(
  () => { refusal = null; setText(byId('batch-state'), 'A batch run was asked for.'); },
  ({ message }) => { refusal = { message, hindered: !able }; setText(byId('batch-state'), `Refused: ${message}.`); },
);

/** While a server is down, what the layers say of it adds only their clients' internals. */
function problemsOf(status) {
  if (!status) return ['Turnout does not answer. Any figures below are from before.'];
  const down = [!status.cassandra_up && 'Cassandra', !status.kafka_up && 'Kafka'].filter(Boolean);
  const causes = status.problems.filter((problem) => down.some((server) => problem.startsWith(`cannot use ${server}`)));
  return causes.length ? causes : [...status.problems, ...status.warnings ?? []];
}

function showLiveness(status) {
  const behind = status?.freshness_seconds > STALE_SECONDS;
  const flowing = status && status.lag !== null && status.layers?.speed.state !== 'not running' && !status.layers?.speed.problem;
  setText(byId('liveness'), !status ? 'No connection' : behind ? `Stale: ${span(status.freshness_seconds)} behind` : flowing ? 'Live' : 'Not updating');
  byId('liveness').classList.toggle('bad', !flowing || behind);
  const problems = problemsOf(status);
  setText(byId('problems'), problems.map((problem) => problem.replace(/\b[\w.]+(Exception|Error): /g, '')).join(' · '));
  byId('problems').hidden = problems.length === 0;
  if (status && 'simulated' in status) byId('simulated').hidden = status.simulated === 0;
}

/** `status` is null while the server does not answer. */
export function showStatus(status) {
  showLiveness(status);
  const batch = status?.layers?.batch.state;
  able = Boolean(batch) && batch !== 'not running';
  refusal = refusal?.hindered && able ? null : refusal && { ...refusal, hindered: !able };
  figures(byId('health'), {
    'Records a second': count(status?.kafka_up ? Math.round(Object.values(status.rates).reduce((sum, rate) => sum + rate, 0)) : null),
    'Records waiting': count(status?.lag),
    Freshness: span(status?.freshness_seconds),
    Generation: count(status?.generation),
    'Its age': span(status?.generation_age_seconds),
    Rejects: count(status?.rejects),
  });
  setText(byId('batch-state'), refusal ? `Refused: ${refusal.message}.` : batch && batch !== 'idle' ? `The batch layer is ${batch}.` : status?.batch_requested ? 'A batch run was asked for.' : '');
  if (status?.losses) setText(byId('losses'), status.losses.length ? `Kafka dropped records that the views go without: ${status.losses.join('; ')}.` : '');
  table(byId('sources'), ['Source', 'State', 'Per second', 'Last gap', 'Last error'], Object.entries(status?.sources ?? {}).map(
    ([name, { state, rate, gaps: [gap], problem }]) => [name, state, count(rate), gap && `${clock(gap.from)} to ${clock(gap.to)}: ${gap.cause}`, problem]), '');
  byId('sources').hidden = Object.keys(status?.sources ?? {}).length === 0;
  table(byId('costs'), ['View or source', 'Share of the time', 'Rows in', 'Rows out', 'State (KiB)'], Object.entries(status?.costs ?? {}).map(
    ([name, cost]) => [name, `${Math.round(100 * cost.share)}%`, count(cost.rows_in), count(cost.rows_out), count(Math.ceil(cost.state_bytes / 1024))]), '');
  byId('costs').hidden = Object.keys(status?.costs ?? {}).length === 0;
  table(byId('batches'), ['Batch run', 'Generation', 'Took', 'Outcome'], (status?.batch_runs ?? []).map(
    (run) => [clock(run.started), run.generation || null, span(run.seconds || null), run.failure ?? 'served']),
  status?.batch_runs ? 'No batch run has finished yet.' : 'The history of batch runs cannot be read just now.');
}
