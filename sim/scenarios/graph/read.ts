/** Turns the edges of a graph file into follows, and refuses those that may be something else. */
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../runtime/errors.js';
import { checkNoNul, readText } from '../../../runtime/files.js';
import { clip, unfenced } from '../../../runtime/text.js';
import { formatOf } from '../../../souls/import/unpack/index.js';
import type { Edge, People, Reading } from './edge.js';
import { type EdgeColumns, edgeListReadings } from './edge-list.js';
import { gexfReading } from './gexf.js';

const SIZE_LIMIT = 64 * 1024 * 1024;

const OTHER_FORMATS = {
  JSON: /^\s*(?:\{\s*["'}]|\[\s*[[{\]])/,
  GML: /^(?:\s*(?:creator|version)\b.*)*\s*graph\s*\[/i,
  Pajek: /^\s*\*(?:vertices|network)\b/i,
  DOT: /^\s*(?:strict\s+)?(?:di)?graph\b.{0,200}\s?\{\s/i,
};

const NO_FOLLOW = /^(?:block(?:s|ed)?|mute[sd]?|foe|enemy|distrusts?|dislikes?|negative)$/;
const isDenial = (weight: string) => /^(?:false|no|-|−.*)$/i.test(weight) || Number(weight.replace(',', '.')) <= 0;

type Follows = Map<string, Set<string>>;

function followsIn({ eachEdge }: Reading, path: string, { roster, agents, isOpen }: People): Follows {
  const follows: Follows = new Map();
  // A file names each agent many times over.
  const found = new Map<string, string>();

  /** Nothing, for someone who was left out of the run. */
  function agent(text: string, place: () => string): string | undefined {
    const name = found.get(text) ?? roster.find(text, place);
    if (name !== undefined) found.set(text, name);
    else if (!isOpen)
      throw new InputError(
        `${place()}: no agent is called ${JSON.stringify(clip(text, 64))}.${roster.remedyFor(text)}`,
      );
    return name !== undefined && agents.has(name) ? name : undefined;
  }

  function link(follower: string, followed: string, isUndone: boolean): void {
    const own = follows.get(follower) ?? new Set();
    if (isUndone) own.delete(followed);
    else follows.set(follower, own.add(followed));
  }

  eachEdge(({ source, target, weights, place, ...edge }: Edge) => {
    const words = edge.words.map((word) => word.toLowerCase());
    const [from, to] = [agent(source, place), agent(target, place)];
    const [weight, word] = [weights.find(isDenial), words.find((each) => NO_FOLLOW.test(each))];
    if (weight ?? word) {
      throw new InputError(
        `${place()}: an edge ${weight ? `of weight ${clip(weight, 20)}` : `that is marked "${word}"`} may or may not be a follow. Remove the edge, or that column.`,
      );
    }
    if (from === undefined || to === undefined || from === to) return;
    link(from, to, words.includes('unfollow'));
    if (words.includes('undirected') || words.includes('mutual')) link(to, from, words.includes('unfollow'));
  });
  if ([...follows.values()].some(({ size }) => size > 0)) return follows;
  throw new InputError(`${path}: no edge here joins two agents of this run. Add some, or remove "graph".`);
}

/** Whom each agent follows, by name, in an edge list or GEXF file. All readings of it that work must agree. */
export function readGraph(path: string, people: People, columns?: EdgeColumns) {
  const binary = formatOf(path)?.is;
  const text = binary ? '' : unfenced(readText(path, SIZE_LIMIT).replace(/\r\n?/g, '\n'));
  const format = binary ?? Object.entries(OTHER_FORMATS).find(([, start]) => start.test(text.slice(0, 1000)))?.[0];
  if (format)
    throw new InputError(`${path}: this is ${format}, and no graph is read from that. Save it as CSV or as GEXF.`);
  checkNoNul(text, path);
  const isXml = text.trimStart().startsWith('<');
  if (isXml && columns) throw new InputError(`${path}: GEXF has no columns. Remove "graph" from "columns".`);
  const readings = isXml ? [gexfReading(text, path, people.roster)] : edgeListReadings(text, path, people, columns);
  const faults: InputError[] = [];
  const working = readings.flatMap((reading) => {
    try {
      return { ...reading, follows: followsIn(reading, path, people) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
      return [];
    }
  });
  // Where no name can be wrong, a column that names only some of the agents gives a part of the follows, and no rival.
  const isPart = (part: Follows, whole: Follows) =>
    [...part].every(([follower, all]) => [...all].every((followed) => whole.get(follower)?.has(followed)));
  const first =
    working.find((each) => working.every((rival) => rival === each || isPart(rival.follows, each.follows))) ??
    working[0];
  if (!first) throw faults[0];
  const agrees = people.isOpen ? isPart : isDeepStrictEqual;
  const other = working.find(({ follows }) => !agrees(follows, first.follows));
  if (!other) return first;
  throw new InputError(
    `${path}: it gives other follows if ${first.about} than if ${other.about}. Name the two with "columns: { graph: { follower: HEADING, followee: HEADING } }".`,
  );
}
