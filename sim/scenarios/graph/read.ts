import { InputError } from '../../../runtime/errors.js';
import { checkNoNul, readText } from '../../../runtime/files.js';
import { clip, unfenced } from '../../../runtime/text.js';
import type { Edge } from './edge.js';
import { readEdgeList } from './edge-list.js';
import { readGexf } from './gexf.js';
import type { Roster } from './roster.js';

const SIZE_LIMIT = 64 * 1024 * 1024;

/** Whom each agent follows, by name, in an edge list or GEXF file. */
export function readGraph(path: string, roster: Roster): Map<string, Set<string>> {
  const text = unfenced(readText(path, SIZE_LIMIT).replace(/\r\n?/g, '\n'));
  checkNoNul(text, path);
  const follows = new Map<string, Set<string>>();

  function link(follower: string, followed: string, isUndone?: boolean): void {
    const own = follows.get(follower) ?? new Set();
    if (isUndone) own.delete(followed);
    else follows.set(follower, own.add(followed));
  }

  function add({ source, target, type = '', weight, isUndone, place }: Edge): void {
    const [from, to] = [roster.agent(source, place), roster.agent(target, place)];
    if (weight && Number(weight.replace(',', '.')) <= 0) {
      throw new InputError(
        `${place()}: an edge of weight ${clip(weight, 20)} may or may not be a follow. Remove the edge, or the weights.`,
      );
    }
    if (from === undefined || to === undefined || from === to) return;
    link(from, to, isUndone);
    if (/^(?:undirected|mutual)$/i.test(type)) link(to, from, isUndone);
  }

  (text.trimStart().startsWith('<') ? readGexf : readEdgeList)(text, path, roster, add);
  if ([...follows.values()].some(({ size }) => size > 0)) return follows;
  throw new InputError(`${path}: no edge here joins two agents of this run. Add some, or remove "graph".`);
}
