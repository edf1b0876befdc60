export const ON_REFLECTION =
  'At the end you will be asked to reflect and to rewrite your memory, which is all that you will recall of this session.';

/** The last states of a machine that ends by rewriting its memory. The machine provides the actions and guards. */
export const REFLECTION = {
  reflecting: { entry: 'askToReflect', on: { replied: { target: 'closing', actions: 'hearReflection' } } },
  closing: {
    always: [
      { guard: 'has reflected', target: 'done' },
      { guard: 'may reflect again', target: 'reflecting' },
      { target: 'failed' },
    ],
  },
  done: { type: 'final', entry: 'askNothing' },
  failed: { type: 'final', entry: 'askNothing' },
} as const;
