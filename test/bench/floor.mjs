import { assign, createActor, setup } from 'xstate';

const ROUNDS = 6;

const bare = setup({ actions: { count: assign({ rounds: ({ context }) => context.rounds + 1 }) } }).createMachine({
  context: { rounds: 0 },
  initial: 'thinking',
  states: {
    thinking: { on: { replied: { target: 'acting', actions: 'count' } } },
    acting: { on: { acted: { target: 'thinking', actions: 'count' } } },
  },
});

function sessions(count) {
  const before = process.cpuUsage();
  for (let session = 0; session < count; session++) {
    const actor = createActor(bare).start();
    for (let round = 0; round < ROUNDS; round++) {
      actor.send({ type: 'replied' });
      actor.send({ type: 'acted' });
    }
    actor.stop();
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / count / ROUNDS;
}

/** Microseconds of CPU for the two events of one round, through an actor that does nothing else. */
export function floor() {
  sessions(2000);
  return sessions(10_000);
}
