import type { SectionName } from './headings.js';
import { readInterests } from './interests.js';
import { itemsOf, textOf } from './list.js';
import { readLog } from './log.js';
import { type Line, outlineOf } from './outline.js';
import { communitiesOf } from './slug.js';
import type { Soul } from './soul.js';
import type { Warning } from './warning.js';

/**
 * Reads the text of a `SOUL.md`. Any text is a soul: nothing is refused or dropped, and oddities become warnings.
 *
 * @example parseSoul('# ada\n## Values\n1. Candour').soul.values // ['Candour']
 */
export function parseSoul(text: string): { soul: Soul; warnings: Warning[] } {
  const warnings: Warning[] = [];
  const outline = outlineOf(text, warnings);
  const section = (name: SectionName) => outline.known.get(name) ?? [];
  const soul: Soul = {
    name: outline.title ?? '',
    preface: proseOf(outline.preface),
    identity: proseOf(section('Identity')),
    values: itemsOf(section('Values')).map(textOf),
    interests: readInterests(section('Interests'), warnings),
    voice: proseOf(section('Voice')),
    boundaries: proseOf(section('Boundaries')),
    extra: outline.extra.map(({ heading, lines }) => ({ heading, text: proseOf(lines) })),
    log: readLog(section('Evolution Log'), warnings),
  };
  warnings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return { soul, warnings: [...gapsIn(soul), ...warnings] };
}

function proseOf(lines: Line[]): string {
  return lines
    .map((line) => line.text)
    .join('\n')
    .trim();
}

function gapsIn(soul: Soul): Warning[] {
  const sizes = {
    Identity: soul.identity.length,
    Values: soul.values.length,
    Interests: soul.interests.communities.length + soul.interests.topics.length,
    Voice: soul.voice.length,
    Boundaries: soul.boundaries.length,
  };
  const missing = Object.entries(sizes).flatMap(([name, size]) => (size === 0 ? [name] : []));
  const warnings: Warning[] = [];
  if (soul.name === '') warnings.push({ kind: 'with no title', message: 'The soul gives no name for itself.' });
  if (missing.length > 0) {
    warnings.push({ kind: 'with a missing section', message: `Missing or empty: ${missing.join(', ')}.` });
  }
  if (communitiesOf(soul).length === 0) {
    const message = 'No community is named. Add one under Interests, such as "community: general".';
    warnings.push({ kind: 'with no community', message });
  }
  return warnings;
}
