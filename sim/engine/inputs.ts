import type { Reply } from '../../runtime/model/request.js';
import type { Soul } from '../../souls/soul.js';

/** What a person did to a run, with the moment at which it takes effect. */
export type Input =
  /** An answer in the model's place, to request `round` of a session. */
  | { type: 'reply'; tick: number; agent: string; round: number; reply: Reply }
  /** A new soul or memory, from the start of a wave on. */
  | { type: 'edit'; tick: number; wave: number; agent: string; soul?: Soul; memory?: string };

export function replyGiven(inputs: readonly Input[], tick: number, agent: string, round: number): Reply | undefined {
  const given = inputs.findLast(
    (input) => input.type === 'reply' && input.tick === tick && input.agent === agent && input.round === round,
  );
  return given?.type === 'reply' ? given.reply : undefined;
}
