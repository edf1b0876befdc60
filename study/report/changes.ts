import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { textHash } from '../../runtime/hash.js';
import { clip } from '../../runtime/text.js';
import { revisionsOf } from '../../sim/store/manifest.js';
import type { Chronicle } from './chronicle.js';
import type { ParentComparison, Version } from './data.js';
import type { History } from './history.js';

const LONGEST_VALUE = 400;

const revisionAt = ({ manifest }: History, tick: number) =>
  revisionsOf(manifest).findLast(({ from }) => from <= tick) ?? manifest;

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

/** The settings that differ at the tick of the fork. The length is none of them, since either run may have been extended. */
export function settingsChanged(parent: History, fork: History, at: number): string[] {
  const [was, now] = [parent, fork].map((history) => {
    const { ticks: _, ...scenario } = revisionAt(history, at).scenario;
    return new Map(settingsIn(scenario, [], history.layout.dir));
  }) as [Map<string, string | undefined>, Map<string, string | undefined>];
  const shown = (value = 'unset') => clip(value, LONGEST_VALUE);
  return [...new Set([...was.keys(), ...now.keys()])]
    .filter((key) => was.get(key) !== now.get(key))
    .map((key) => `${key} from ${shown(was.get(key))} to ${shown(now.get(key))}`);
}

/** The souls, memories and constitution with which the fork set out, where the parent had others. */
export function textsChanged(parent: Chronicle, fork: Chronicle, at: number): ParentComparison['texts'] {
  const given = (versions: Version[] = []) =>
    versions.findLast(({ tick, edited }) => tick < at || (tick === at && edited))?.text;
  const pairs = [...fork.lives].flatMap(([name, { souls, memories }]) => [
    { title: `The soul of ${name}`, before: given(parent.lives.get(name)?.souls), after: given(souls) },
    { title: `The memory of ${name}`, before: given(parent.lives.get(name)?.memories), after: given(memories) },
  ]);
  const { constitutionHash } = revisionAt(fork.history, at);
  if (constitutionHash !== revisionAt(parent.history, at).constitutionHash) {
    const after = fork.constitutions.find(({ hash }) => hash === constitutionHash)?.text ?? '';
    pairs.unshift({ title: 'The constitution', before: given(parent.constitutions) ?? '', after });
  }
  return pairs.flatMap(({ title, before, after }) =>
    before === undefined || after === undefined || before === after ? [] : { title, before, after },
  );
}
