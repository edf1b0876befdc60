// The naming game with a committed minority, after Xie et al., Phys. Rev. E 84, 011130 (2011). It needs no forum.
import {
  askToWrite,
  assign,
  begin,
  defineFeature,
  defineKind,
  defineWording,
  ENDINGS,
  hearText,
  replyIn,
  resultOf,
  STRIKES,
  sessionSetup,
  z,
} from 'stoa-sim/kit';

const [OLD, NEW] = ['bako', 'timu'];

const { say, wording } = defineWording('naming', {
  known: 'You know the object by these names: {{names}}.',
  speak: 'It is your turn to speak. Answer with one of the names that you know, and nothing else.',
  noName: 'That was not one of your names.',
});

const isCommitted = (c, agent) => c.agent(agent).cohort === c.config(naming).committed;
const namesOf = (c, agent) => (isCommitted(c, agent) ? [NEW] : (c.get(naming).names.get(agent) ?? [OLD]));

export const naming = defineFeature({
  name: 'naming',
  version: 1,
  config: z.strictObject({ committed: z.string().describe('The cohort that holds the new name, and never changes') }),
  wording,

  events: ['naming.paired', 'naming.said', 'naming.learnt'],
  init: () => ({ names: new Map(), listenerOf: new Map(), said: new Map() }),
  apply(state, event) {
    if (event.type === 'naming.paired') state.listenerOf = new Map(event.pairs);
    else if (event.type === 'naming.said') state.said.set(event.agent, event.name);
    else {
      for (const [agent, names] of event.changes) state.names.set(agent, names);
      state.listenerOf.clear();
      state.said.clear();
    }
  },
  // Between two ticks, all that matters is who knows which names.
  compact: ({ names }) => [{ type: 'naming.learnt', changes: [...names] }],

  *startTick(c) {
    const players = [...c.agents.values()].filter(({ inactive }) => !inactive).map(({ name }) => name);
    const order = c.random('pairs').sample(players, players.length);
    const pairs = order.flatMap((listener, place) => (place % 2 === 1 ? [[order[place - 1], listener]] : []));
    yield { type: 'naming.paired', pairs };
  },

  *endTick(c) {
    const { listenerOf, said } = c.get(naming);
    const wanted = [...listenerOf].flatMap(([speaker, listener]) => {
      const [spoken, heard] = [namesOf(c, speaker), namesOf(c, listener)];
      const name = spoken.length === 1 ? spoken[0] : said.get(speaker);
      // A speaker whose session failed has said nothing.
      if (!name) return [];
      return heard.includes(name)
        ? [
            [speaker, [name]],
            [listener, [name]],
          ]
        : [[listener, [OLD, NEW]]];
    });
    const isChange = ([agent, names]) => !isCommitted(c, agent) && String(names) !== String(namesOf(c, agent));
    yield { type: 'naming.learnt', changes: wanted.filter(isChange) };
  },

  sections: {
    names(c, reader) {
      // In a drawn order, since a model favours a place in a list.
      const view = c.random('order', reader.name).sample(namesOf(c, reader.name), 2);
      return { view, text: say.known(reader, { names: view.join(', ') }) };
    },
  },
  tables: {
    names: (c) =>
      [...c.agents.keys()].map((agent) => ({
        agent,
        committed: isCommitted(c, agent),
        names: namesOf(c, agent).join(' '),
      })),
  },
});

function hear(context, reply) {
  const { heard, text } = hearText(context, reply);
  if (text === undefined) return heard;
  const [name, ...others] = [OLD, NEW].filter((each) => text.toLowerCase().includes(each));
  if (!name || others.length > 0)
    return { ...heard, strikes: context.strikes + 1, fault: say.noName(context.briefing) };
  return { ...heard, changes: { events: [{ type: 'naming.said', agent: context.name, name }] } };
}

const machine = sessionSetup().createMachine({
  id: 'player',
  context: ({ input }) => begin(input),
  initial: 'perceiving',
  states: {
    perceiving: { on: { perceived: { target: 'speaking', actions: 'perceive' } } },
    speaking: {
      entry: assign(({ context }) => askToWrite(context, 'speak', say.speak(context.briefing))),
      on: { replied: { target: 'checking', actions: assign(({ context, event }) => hear(context, replyIn(event))) } },
    },
    checking: {
      always: [
        { guard: ({ context }) => !context.fault, target: 'done' },
        { guard: ({ context }) => context.strikes < STRIKES, target: 'speaking' },
        { target: 'failed' },
      ],
    },
    ...ENDINGS,
  },
  output: ({ context }) => ({ ...resultOf(context), failure: context.fault }),
});

export const player = defineKind({
  name: 'player',
  version: 1,
  needs: [naming],
  machine,
  role: 'You are one of many players who want to agree on a name for an object. Now and then you say a name to one of the others.',
  // A speaker that knows one name has no choice to make, and so costs no call.
  wakes: (c, { name }) => c.get(naming).listenerOf.has(name) && namesOf(c, name).length > 1,
  // By rule, either name is as likely.
  offline: (_, { sections }, random) => random.pick(sections.names),
});

const shareOfNew = ({ names }) => names.filter((row) => row.names === NEW).length / names.length;

export default {
  features: [naming],
  kinds: [player],
  metrics: { shareOfNew, converted: (tables) => Number(shareOfNew(tables) === 1) },
};
