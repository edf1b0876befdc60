// What was changed from outside a run: by a fork, by `resume --with` or in the REPL. Each change has its tick.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { textHash } from '../../runtime/hash.js';
import { revisionsOf, type StoredRevision } from '../../sim/store/manifest.js';
import type { RunReader } from '../tables/reader.js';
import type { Chronicle } from './chronicle.js';
import type { Change, ParentComparison, Version } from './data.js';

/** It names no attribute, since a hidden one must stay out of a report. */
const CHANGES: Record<string, string> = {
  retired: 'was retired',
  returned: 'came back',
  edited: 'was given other attributes or account details',
};

const revisionAt = ({ manifest }: RunReader, tick: number) =>
  revisionsOf(manifest).findLast(({ from }) => from <= tick) ?? revisionsOf(manifest)[0];

/** A fork keeps its copies of files under other paths, so a file stands for its contents. Souls are compared as texts. */
function fileText(dir: string, path: string): string | undefined {
  if (path.split(/[\\/]/).includes('..')) return undefined;
  const isFile = statSync(join(dir, path), { throwIfNoEntry: false })?.isFile();
  return isFile ? `the file with hash ${textHash(readFileSync(join(dir, path), 'utf8')).slice(0, 8)}` : undefined;
}

/** Each setting by its path, such as `cohorts.residents.activity`. The entries of a list go by name, or else by number. */
function* settingsIn(value: unknown, path: string[], dir: string): Generator<[string, string | undefined]> {
  const isMap = (each: unknown) => typeof each === 'object' && each !== null;
  if (Array.isArray(value) && value.some(isMap)) {
    for (const [index, { name = index + 1, ...rest }] of value.entries()) yield* settingsIn(rest, [...path, name], dir);
  } else if (isMap(value) && !Array.isArray(value)) {
    for (const [key, each] of Object.entries(value)) yield* settingsIn(each, [...path, key], dir);
  } else if (typeof value === 'string') {
    yield [path.join('.'), value.startsWith('inputs/') ? fileText(dir, value) : value];
  } else yield [path.join('.'), JSON.stringify(value)];
}

/** The length is no setting here, since either run may have been extended. */
function settingsOf({ layout }: RunReader, { scenario: { ticks: _, ...scenario } }: StoredRevision) {
  return new Map(settingsIn(scenario, [], layout.dir));
}

/** How the settings of `run` at `tick` differ from `was`. */
function settingsChanged(was: ReturnType<typeof settingsOf>, run: RunReader, tick: number): Change[] {
  const revision = revisionAt(run, tick);
  const now = settingsOf(run, revision);
  // A setting that is named again holds from here on, whatever an intervention had made of it.
  const restated = revision.from === tick ? (revision.restates ?? []) : [];
  return [...new Set([...was.keys(), ...now.keys()])].flatMap((what): Change[] => {
    const [from = 'unset', to = 'unset'] = [was.get(what), now.get(what)];
    if (from !== to) return [{ tick, what, from, to }];
    return restated.includes(what) ? [{ tick, what, to }] : [];
  });
}

/** The settings that a run changed as it went on, after the tick `after`. */
export function laterSettings(run: RunReader, after: number): Change[] {
  return run.manifest.laterStages
    .filter(({ from }) => from > after)
    .flatMap(({ from }) => settingsChanged(settingsOf(run, revisionAt(run, from - 1)), run, from));
}

/** What `of` finds in just one of the two runs, in the order of its ticks. */
function inOneOnly<T extends { tick: number }>(
  runs: [parent: Chronicle, fork: Chronicle],
  of: (side: Chronicle) => T[],
  keyOf: (each: T) => unknown = (each) => each,
): (T & Pick<Change, 'isOfParent'>)[] {
  const ticks = Math.min(...runs.map(({ run }) => run.ticks));
  const [ofParent = [], ofFork = []] = runs.map((side) => of(side).filter(({ tick }) => tick < ticks));
  const without = (all: T[], others: T[]) => {
    const shared = new Set(others.map((each) => JSON.stringify(keyOf(each))));
    return all.filter((each) => !shared.has(JSON.stringify(keyOf(each))));
  };
  const parents = without(ofParent, ofFork).map((each) => ({ ...each, isOfParent: true }));
  return [...without(ofFork, ofParent), ...parents].sort((a, b) => a.tick - b.tick);
}

/** The settings in which a fork that left at the tick `at` differs from its parent, and the agents who came or went. */
export function changesBetween(parent: Chronicle, fork: Chronicle, at: number): Change[] {
  const first = settingsChanged(settingsOf(parent.run, revisionAt(parent.run, at)), fork.run, at);
  const later = inOneOnly([parent, fork], ({ run, agents }): Change[] => [
    ...laterSettings(run, at),
    ...agents.map(({ agent, joinedTick: tick }) => ({
      tick,
      what: `${agent} joined ${run.cohortAt(agent, tick) || 'as a guest'}`,
    })),
    ...Array.from(run.rows('agentChanges'), ({ agent, tick, change, cohort }) => ({
      tick,
      what: `${agent} ${change === 'moved' ? `moved to ${cohort}` : CHANGES[change]}`,
    })),
  ]).filter(({ tick }) => tick >= at);
  return [...first, ...later];
}

/** The souls, memories and constitutions that one of the two runs was given, and the other was not. */
export function textsChanged(parent: Chronicle, fork: Chronicle): ParentComparison['texts'] {
  const given = (what: string, versions: Version[]) =>
    versions.flatMap(({ tick, text, edited }, index) =>
      edited ? { tick, what, before: versions[index - 1]?.text ?? '', after: text } : [],
    );
  const givenTo = ({ lives, run }: Chronicle) => {
    // The council amends the constitution from inside, so only one that a scenario brought counts.
    const brought = new Set(revisionsOf(run.manifest).map(({ constitutionHash }) => constitutionHash));
    return [
      ...given(
        'The constitution',
        Array.from(run.rows('constitutions'), (each) => ({ ...each, edited: brought.has(each.hash) })),
      ),
      ...[...lives()].flatMap(([name, { souls, memories }]) => [
        ...given(`The soul of ${name}`, souls),
        ...given(`The memory of ${name}`, memories),
      ]),
    ];
  };
  return inOneOnly([parent, fork], givenTo, ({ tick, what, after }) => [tick, what, after]);
}
