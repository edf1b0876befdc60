// The versions of a text, and the lines that each changed.
import { diffLines } from 'diff';
import type { Version } from '../study/report/data.js';
import { counted, tickText } from './format.js';
import { Choice, Empty } from './parts.js';
import { param } from './route.js';

const CONTEXT = 2;

export function Changes({ before, after }: { before: string; after: string }) {
  const parts = diffLines(`${before.trimEnd()}\n`, `${after.trimEnd()}\n`);
  return (
    <div class="text changes">
      {parts.map(({ value, added, removed }, index) => {
        const lines = value.slice(0, -1).split('\n');
        if (added) return <ins key={index}>{lines.join('\n')}</ins>;
        if (removed) return <del key={index}>{lines.join('\n')}</del>;
        const [head, tail] = [index > 0 ? CONTEXT : 0, index < parts.length - 1 ? CONTEXT : 0];
        const hidden = lines.length - head - tail;
        if (hidden < 2) return <div key={index}>{value}</div>;
        return (
          <div key={index}>
            {lines.slice(0, head).join('\n')}
            <div class="gap">{counted(hidden, 'line')} unchanged</div>
            {lines.slice(head + hidden).join('\n')}
          </div>
        );
      })}
    </div>
  );
}

/** One version of a text, and what it changed. The address holds its number, from 1. */
export function Versions({ of: versions }: { of: Version[] }) {
  const asked = param('version');
  const number = versions[Number(asked) - 1] ? Number(asked) : versions.length;
  const [version, before] = [versions[number - 1], versions[number - 2]];
  if (!version) return <Empty>There is no version yet.</Empty>;
  const options = versions.map(({ tick, edited }, index): [string, string] => [
    `${index + 1}`,
    `Version ${index + 1} of ${versions.length}, ${tickText(tick)}${edited ? ', edited from outside' : ''}`,
  ]);
  return (
    <>
      <div class="controls">
        {versions.length > 1 ? (
          <Choice label="Version" name="version" value={`${number}`} options={options} />
        ) : (
          <p class="note">It has never changed.</p>
        )}
      </div>
      {before && (
        <section class="card">
          <h2>What changed, {tickText(version.tick)}</h2>
          <Changes before={before.text} after={version.text} />
        </section>
      )}
      <section class="card">
        <h2>The whole text</h2>
        <div class="text">{version.text.trim() || 'It is empty.'}</div>
      </section>
    </>
  );
}
