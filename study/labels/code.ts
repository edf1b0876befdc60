import { existsSync, truncateSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Coding } from '../../agents/kit/events.js';
import { Log, readChain, readRecords } from '../../runtime/chain.js';
import { InputError, type Pause } from '../../runtime/errors.js';
import { makeFolder } from '../../runtime/files.js';
import { textHash } from '../../runtime/hash.js';
import { Gateway, type Source } from '../../runtime/model/gateway.js';
import { NotWorking } from '../../runtime/model/health.js';
import { Ledger } from '../../runtime/model/ledger.js';
import { exact, type Prices } from '../../runtime/model/prices.js';
import { Remote, type RemoteSettings } from '../../runtime/model/remote.js';
import { Replies, Tape, type TapeEntry } from '../../runtime/model/tape.js';
import { codeTexts } from '../../sim/engine/labels.js';
import { codingKey } from '../../sim/engine/world.js';
import { BEHAVIOUR } from '../../sim/release.js';
import { asPause } from '../../sim/run/live-run.js';
import type { ProviderOptions } from '../../sim/run/options.js';
import { writeSealed } from '../../sim/store/records.js';
import { History } from '../analysis/history.js';
import { runsIn } from '../experiment/runs.js';
import { addedCodings, type LabelsManifest, labelPaths, readLabelsManifest } from './added.js';
import { codablesOf } from './labelled.js';

export type AddedLabel = LabelsManifest['labels'][number];
export type Work = [AddedLabel, texts: Set<string>][];

async function code(work: Work, tape: Replies, source: Source): Promise<Coding[]> {
  const gateway = new Gateway(
    ({ request, offline }) => (request.settings.model === 'offline' ? offline?.() : undefined),
    tape,
    source,
  );
  const codings = [];
  for (const [{ label, wording }, texts] of work)
    codings.push(await codeTexts(gateway, 0, [[label, [...texts]]], { cohorts: [], wording }));
  source.settle();
  return codings.flat();
}

/** Codes texts into the `labels` of a folder, which the caller has locked. After a pause, only the tape has grown. */
export async function addLabels(
  home: string,
  work: Work,
  settings: RemoteSettings,
  {
    prices,
    onProgress,
    onNotice,
    signal,
  }: Pick<ProviderOptions, 'onProgress' | 'onNotice' | 'signal'> & { prices: Prices },
): Promise<{ pause?: Pause; unconfirmedUsd: number }> {
  const [paths, before] = [labelPaths(home), readLabelsManifest(home)];
  makeFolder(paths.dir);
  const tape = new Tape(paths.tape, undefined, before?.heads.tape);
  const ledger = new Ledger(paths.ledger, before?.heads.ledger);
  // A crash may have left codings that no manifest vouches for. The tape gives them again.
  const vouched = [...readChain(paths.codings)][(before?.heads.codings.lines ?? 0) - 1];
  if (existsSync(paths.codings) && (vouched || !before?.heads.codings.lines))
    truncateSync(paths.codings, vouched?.line.end ?? 0);
  const codings = Log.open<Coding>(paths.codings, undefined, before?.heads.codings);
  const remote = new Remote(settings, tape, ledger);
  const [total, start] = [work.reduce((sum, [, texts]) => sum + texts.size, 0), tape.file.head.lines];
  const progress = setInterval(
    () => onProgress?.({ done: Math.min(total, tape.file.head.lines - start), ticks: total, costUsd: tape.spend.usd }),
    500,
  );
  const labels = new Map(before?.labels.map((each) => [each.label.name, each]));
  let pause: Pause | undefined;
  try {
    try {
      for (const coding of await code(work, tape, remote)) codings.append(coding);
      for (const [added] of work) labels.set(added.label.name, added);
    } catch (error) {
      pause = asPause(error, signal);
      if (!pause) throw error;
      if (pause instanceof NotWorking) tape.withdraw(pause.replies());
    }
    for (const file of [tape.file, ledger.file, codings]) file.sync();
    writeSealed(paths.manifest, {
      format: 2,
      behaviour: before?.behaviour ?? BEHAVIOUR,
      labels: [...labels.values()],
      prices: { ...before?.prices, ...prices },
      costUsd: exact(tape.spend.usd),
      heads: { tape: tape.file.head, ledger: ledger.file.head, codings: codings.head },
    } satisfies LabelsManifest);
    for (const note of remote.notes()) onNotice?.(note);
    return { pause, unconfirmedUsd: exact(ledger.heldUsd) };
  } finally {
    clearInterval(progress);
    for (const file of [tape, ledger, codings]) file.close();
  }
}

/** Throws unless each label that was added to a folder follows from its tape and the texts of its runs. */
export async function checkAddedLabels(home: string): Promise<void> {
  const [paths, manifest] = [labelPaths(home), readLabelsManifest(home)];
  if (!manifest) return;
  const tape = new Replies();
  for (const entry of readRecords<TapeEntry>(paths.tape, manifest.heads.tape)) tape.note(entry);
  // Reading the ledger to its end checks its chain.
  for (const _ of readRecords(paths.ledger, manifest.heads.ledger));
  const stored = new Map(addedCodings(home, manifest).map((each) => [codingKey(each), each]));
  // Another release may have asked in other words.
  if (manifest.behaviour !== BEHAVIOUR) return;
  const work: Work = manifest.labels.map((added) => [added, new Set()]);
  for (const { dir } of runsIn(home)) {
    const history = new History(dir).toEnd();
    for (const [{ label }, texts] of work)
      for (const { text } of codablesOf(history, label.of))
        if (stored.has(codingKey({ label: label.name, text: textHash(text) }))) texts.add(text);
  }
  const fault = new InputError(`${paths.codings}: these labels do not follow from the tape beside them.`);
  const found = await code(work, tape, { fetch: () => Promise.reject(fault), settle() {} });
  if (found.length !== stored.size || found.some((each) => !isDeepStrictEqual(each, stored.get(codingKey(each)))))
    throw fault;
}
