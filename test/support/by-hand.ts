import { isRefusal } from '../../agents/kit/tool.js';
import { parseArgs } from '../../agents/tools/calls.js';
import { done, outcomeOf } from '../../agents/tools/results.js';
import { bundledConstitution, readConstitution } from '../../constitution/gate.js';
import { callRead, callWrite } from '../../sim/engine/dispatch.js';
import { Period } from '../../sim/engine/period.js';
import { RunState } from '../../sim/engine/run-state.js';
import { blankWorld } from '../../sim/run/saved.js';
import { Platform } from '../../sim/scenarios/platform.js';
import { withDefaults } from '../../sim/scenarios/scenario.js';

export const CONSTITUTION = readConstitution(bundledConstitution());

const platforms = new Map();

function platformOf(scenario) {
  const key = JSON.stringify(scenario);
  if (!platforms.has(key))
    platforms.set(key, new Platform(withDefaults({ start: '1970-01-01T00:00:00Z', ...scenario }, 'test')));
  return platforms.get(key);
}

/** A period from `start` to `end` on a world that no engine drives. */
export function periodOn(
  world,
  start,
  { end = start + 1, scenario = {}, inputs = [], append = (event) => world.apply(event) } = {},
) {
  const run = new RunState(world, platformOf(scenario), { inputs, keepSitting() {} });
  Object.defineProperties(run, { append: { value: append }, cohorts: { value: new Map() } });
  return Object.assign(new Period(run, start), { start, end });
}

export function worldWith(communities, members) {
  const events = [
    { type: 'constitution', constitution: CONSTITUTION },
    ...communities.map((slug) => ({ type: 'community', slug })),
    ...Object.entries(members).map(([agent, own]) => ({
      type: 'joined',
      agent,
      communities: own,
      cohort: '',
      soul: { values: [], interests: { topics: [] } },
    })),
  ];
  const world = blankWorld();
  for (const event of events) world.apply(event);
  return { world, events };
}

export const readerOn = (c, name, view = {}) => ({ ...c.reader(name), feed: 'new', luck: 0.5, ...view });

/** One call of a tool, with no gates. A write's events are recorded, unless it is only `tried`. */
export function callOn(period, agent, call, { id = '', view = {}, tried = false } = {}) {
  const c = period.contextOf();
  const tool = period.platform.tools.get(call.name);
  const parsed = tool ? parseArgs(call, tool.args) : call;
  if (isRefusal(parsed)) return outcomeOf(parsed, c);
  if (!tool?.write) return outcomeOf(callRead(period, readerOn(c, agent, view), { ...call, ...parsed }), c);
  const written = callWrite(period, agent, { ...call, ...parsed }, { id: () => id });
  if (isRefusal(written)) return outcomeOf(written, c);
  if (!tried) period.accept(written.events);
  return { ...(written.result ?? done(c)), events: written.events };
}

/** The view of an outcome. Its `page`, which no comparison sees, is the text. */
export const viewOf = ({ view, text }) => Object.defineProperty({ ...view }, 'page', { value: text });
