import type { ToolCall } from '../../runtime/model/request.js';
import type { Random } from '../../runtime/random.js';
import type { Dials } from './dials.js';
import type { Persona } from './persona.js';
import type { Desk, House } from './reading.js';

/** One call that the model made earlier in the session, with its result. */
export interface Deed {
  call: ToolCall;
  result: string;
  failed: boolean;
}

/** All that a rule may go by. It comes from the request, the seed and the dials, and from nothing else. */
export interface Mind {
  house: House;
  desk: Desk;
  persona: Persona;
  /** By round. */
  deeds: Deed[][];
  dials: Dials;
  random: Random;
}

export type Intent = [tool: string, input: Record<string, unknown>];
