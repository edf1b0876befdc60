import { clip } from '../runtime/text.js';
import { unescaped } from './escape.js';
import { afterLabel, itemsOf, textOf, withoutBullet } from './list.js';
import type { Line } from './outline.js';
import { slugOf } from './slug.js';
import type { Soul } from './soul.js';
import type { Warning } from './warning.js';

const COMMUNITY = /^(\*{0,3}|_{1,3}|`)communit(y|ies)(\1)?\s?[:\uff1a]/i;

export function isCommunityLine(line: string): boolean {
  return COMMUNITY.test(withoutBullet(line));
}

export function readInterests(lines: Line[], warnings: Warning[]): Soul['interests'] {
  const interests: Soul['interests'] = { communities: [], topics: [] };
  for (const item of itemsOf(lines, (text) => (isCommunityLine(text) ? 'starts' : undefined))) {
    const text = textOf(item);
    const labels = labelsOf(text).map(plain);
    if (labels.length === 0) interests.topics.push(plain(text));
    for (const label of labels) {
      interests.communities.push(label);
      const warning = labelWarning(label);
      if (warning) warnings.push({ ...warning, line: item.number });
    }
  }
  return interests;
}

/** After `community:` a comma starts a remark. After `communities:` it starts the next name. */
function labelsOf(text: string): string[] {
  const [lead, mark = '', ending, closer] = COMMUNITY.exec(text) ?? [];
  if (!lead) return [];
  const rest = afterLabel(text.slice(lead.length), mark, closer !== undefined);
  const labels = ending === 'y' || ending === 'Y' ? [rest] : namesIn(rest);
  return labels.map((label) => label.trim()).filter((label) => label !== '');
}

function namesIn(list: string): string[] {
  return list.split('\n').flatMap((line) => withoutBullet(line).match(/(?:\([^()]*\)|[^,])+/g) ?? []);
}

function plain(text: string): string {
  return text
    .split('\n')
    .map((line) => unescaped(line, isCommunityLine))
    .join('\n');
}

function labelWarning(label: string): Warning | undefined {
  const slug = slugOf(label);
  if (slug === label) return undefined;
  const outcome = slug === '' ? 'names no community, since it has no letter or digit' : `is read as "${slug}"`;
  return { kind: 'with an untidy community name', message: `${JSON.stringify(clip(label, 60))} ${outcome}.` };
}
