// A fork beside its parent: what was changed, where they first differ, and how far they part.
import { isDeepStrictEqual } from 'node:util';
import type { KnownEvent } from '../../features/events.js';
import { parseLine, readLines } from '../../runtime/ndjson.js';
import { clip, counted, oneLine } from '../../runtime/text.js';
import { contrast } from '../../sim/run/describe.js';
import type { Registry } from '../../sim/scenarios/registry.js';
import type { OwnMetrics } from '../metrics/catalogue.js';
import { diffWith } from '../metrics/diff.js';
import { RunReader } from '../tables/reader.js';
import { changesBetween, textsChanged } from './changes.js';
import { Chronicle } from './chronicle.js';
import type { EventInWords, ParentComparison, Side } from './data.js';
import { Readings } from './readings.js';
import type { Selection } from './selection.js';
import { nameOf, withoutPath } from './source.js';

const BUSIEST = 8;

function eventAt({ layout: { journal } }: RunReader, number: number): KnownEvent | undefined {
  for (const line of readLines(journal)) if (line.number === number) return parseLine<KnownEvent>(journal, line);
  return undefined;
}

/** `brief` is what `stoa diff` says of the event, which serves for those that have no words here. */
function inWords({ run, items, threads }: Chronicle, line: number, brief: string): EventInWords {
  const event = eventAt(run, line);
  const agent = event && 'agent' in event ? event.agent : undefined;
  const on = (did: string, id: string, text?: string): EventInWords => {
    const item = items.get(id);
    return {
      agent,
      did,
      text,
      item: item && {
        id,
        excerpt: clip(oneLine((threads.get(id)?.community && threads.get(id)?.title) || item.body), 120),
      },
    };
  };
  switch (event?.type) {
    case 'post':
      return on('posted', event.id, event.body);
    case 'comment':
      return on('answered', event.parent, event.body);
    case 'vote':
      return on(event.value > 0 ? 'voted for' : 'voted against', event.target);
    case 'repost':
      return on('reposted', event.target);
    case 'reaction':
      return on('reacted to', event.target, event.reaction);
    case 'flag':
      return on('flagged', event.target, event.reason);
    case 'follow':
      return { agent, did: `${event.undo ? 'stopped following' : 'followed'} ${event.target}` };
    case 'message':
      return { agent, did: `wrote to ${event.to}`, text: event.body };
    case 'session':
      return { agent, did: `ended a session of ${counted(event.calls, 'model call')}` };
    case 'memory':
      return { agent, did: 'rewrote its memory', text: event.memory };
    case 'soul':
      return { agent, did: 'changed its soul' };
    case 'edited':
      return { agent, did: 'was changed from outside' };
    case 'joined':
      return { agent, did: `joined ${event.cohort}` };
    case 'retired':
      return { agent, did: 'was retired' };
    case 'rejected':
      return { agent, did: `was refused by the gate ${event.gate}`, text: event.reason };
    case 'decision':
      return on(
        'The council decided on',
        event.proposal,
        `Outcome: ${event.outcome}. The Steward's vote: ${event.steward}.`,
      );
    case 'intervention':
      return { did: 'An intervention took effect', text: event.summary };
    case 'constitution':
      return { did: 'The constitution was replaced' };
    case 'commit':
      return { did: 'The tick ended' };
    default:
      return { did: brief };
  }
}

/** Where the words for the two are the same, each also gets the detail that tells them apart. */
function bothInWords(
  sides: [Chronicle, Chronicle],
  line: number,
  briefs: [string, string],
): [EventInWords, EventInWords] {
  const [was, now] = [inWords(sides[0], line, briefs[0]), inWords(sides[1], line, briefs[1])];
  if (!isDeepStrictEqual(was, now)) return [was, now];
  return [
    { ...was, detail: briefs[0] },
    { ...now, detail: briefs[1] },
  ];
}

/** What `stoa diff` says of two events may quote an agent's attributes, hidden ones too. */
function briefsToShare(runs: [RunReader, RunReader], line: number): [string, string] {
  const [was, now] = runs.map((run) => {
    const event = eventAt(run, line);
    const particulars = event && 'particulars' in event && { ...event.particulars, attributes: undefined };
    return particulars ? { ...event, particulars } : event;
  });
  return contrast(was, now);
}

function sideOf(run: RunReader, ticks: number, from: number) {
  const readings = new Readings(run, ticks).read();
  const chronicle = new Chronicle(run);
  const busiest = [...chronicle.threads.values()]
    .map(({ id, title, author, comments }) => ({
      id,
      title,
      author,
      comments: comments.filter(({ tick }) => tick >= from).length,
    }))
    .filter(({ comments }) => comments > 0)
    .sort((a, b) => b.comments - a.comments);
  const side: Side = {
    name: nameOf(run.layout.dir),
    ticks: run.countTicks(),
    activity: chronicle.activity,
    metrics: readings.inequality,
    busiest: busiest.slice(0, BUSIEST),
  };
  return { side, chronicle };
}

/** A fork and its parent, over the ticks that both have. */
export function compareWithParent(
  parentDir: string,
  forkDir: string,
  at: number,
  selection: Selection,
  { isShared, own, registry }: { isShared: boolean; own: OwnMetrics; registry: Registry },
): ParentComparison {
  const { firstDifference: first, diverged, metrics, unmeasured } = diffWith(parentDir, forkDir, own, registry);
  const [was, now] = [new RunReader(parentDir, registry), new RunReader(forkDir, registry)];
  const ticks = Math.min(was.countTicks(), now.countTicks());
  const [parent, fork] = [sideOf(was, ticks, at), sideOf(now, ticks, at)];
  const tick = first?.tick ?? -1;
  return {
    parent: parent.side,
    fork: fork.side,
    diverged,
    metrics,
    unmeasured: unmeasured.map(({ metric, reason }) => ({
      metric,
      reason: withoutPath(withoutPath(reason, parentDir), forkDir),
    })),
    changes: selection.first(
      changesBetween(parent.chronicle, fork.chronicle, at),
      selection.limits.listSize,
      'changes',
      'the earliest',
    ),
    texts: selection.latest(textsChanged(parent.chronicle, fork.chronicle), 'texts that the fork changed'),
    first:
      first && tick < ticks
        ? {
            tick,
            line: first.line,
            events: bothInWords(
              [parent.chronicle, fork.chronicle],
              first.line,
              isShared ? briefsToShare([was, now], first.line) : first.events,
            ),
          }
        : undefined,
  };
}
