import { plainName } from '../../../runtime/table.js';

const FOLLOWER = ['follower', 'source', 'src', 'from', 'node1'];
const FOLLOWED = ['followee', 'followed', 'following', 'follows', 'leader', 'friend', 'target', 'dst', 'to', 'node2'];
/** Either end: `user` is followed in `user,follower`, and follows in `user,following`. */
const EITHER = ['agent', 'user', 'username', 'account', 'name'];

/** Where each part of an edge stands in a row. A part that the file lacks is at -1. */
export type Columns = Record<'source' | 'target' | 'weight' | 'type' | 'kind' | 'action', number>;

export const NO_HEADER: Columns = { source: 0, target: 1, weight: 2, type: -1, kind: -1, action: -1 };

/** The columns that a row names, if it is a header. `Source`, `source_id` and `FromNodeId` all name the follower. */
export function columnsOf(cells: string[]): Columns | undefined {
  const names = cells.map((cell) => plainName(cell).replace(/(?<=.)(?:node|user|agent)?(?:id|name)?$/, ''));
  const among = (known: string[]) => known.map((name) => names.indexOf(name)).find((column) => column >= 0);
  const [source, target] = [among(FOLLOWER) ?? among(EITHER), among(FOLLOWED) ?? among(EITHER)];
  if (source === undefined || target === undefined || source === target) return undefined;
  const at = (name: string) => names.indexOf(name);
  return { source, target, weight: at('weight'), type: at('type'), kind: at('kind'), action: at('action') };
}
