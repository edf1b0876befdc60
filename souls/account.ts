import { z } from 'zod';
import { messageOf } from '../runtime/errors.js';
import { clip, oneLine } from '../runtime/text.js';
import { parseYaml } from '../runtime/yaml.js';
import { readDetails, writeDetails } from './account-attributes.js';
import type { Detail } from './details.js';
import type { Warning } from './warning.js';

export const UNUSABLE_FRONT_MATTER = 'with unusable front matter';

const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)---[ \t]*(?=\n|$)/;
const OWN_KEY = /^(?:human|follows|posts|attributes|bio|activity|drawnAs):/m;

const texts = z.array(z.string().trim().min(1)).optional();
const chance = z.string().trim().min(1).transform(Number).pipe(z.number().min(0).max(1));
const Account = z.strictObject({
  human: z.stringbool().optional(),
  follows: texts,
  posts: texts,
  bio: z.string().trim().optional(),
  activity: z.union([chance, z.array(chance).length(24)], 'must be a chance from 0 to 1, or a list of 24').optional(),
  drawnAs: z.string().optional(),
});

/** What a `SOUL.md` says of its agent above its title. */
export type Account = z.output<typeof Account> & { details?: Detail[] };

/** Takes the account off the top of a soul. Any other front matter stays, as text. `rest` keeps the line numbers. */
export function splitAccount(source: string): { account?: Account; rest: string; warnings: Warning[] } {
  const text = source.replace(/\r\n?/g, '\n');
  const [block, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (!block || !yaml || !OWN_KEY.test(yaml)) return { rest: text, warnings: [] };
  try {
    // Under this schema every value is text, so an agent may be called 007 or null.
    const { document } = parseYaml(yaml, 'front matter', { schema: 'failsafe' });
    if (document.errors[0]) throw document.errors[0];
    const details = readDetails(document);
    document.delete('attributes');
    const account = { ...Account.parse(document.toJS()), details };
    return { account, rest: block.replace(/[^\n]/g, '') + text.slice(block.length), warnings: [] };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error).replace(/[✖→]/g, '') : messageOf(error);
    const message = `The front matter is kept as text (${clip(oneLine(cause), 300)}). It may hold only "human", "follows", "posts", "attributes", "bio" and "activity".`;
    return { rest: text, warnings: [{ kind: UNUSABLE_FRONT_MATTER, message, line: 1 }] };
  }
}

/** The front matter for `account`, or nothing if it says nothing. */
export function writeAccount({ human, follows, posts, bio, activity, drawnAs, details = [] }: Account): string {
  // JSON is YAML too. Each text takes one line of it, so none can end the block.
  const line = (key: string, value: unknown) => (value === undefined ? '' : `${key}: ${JSON.stringify(value)}\n`);
  const list = (key: string, items: string[] = []) =>
    items.length === 0 ? '' : `${key}:\n${items.map((item) => `  - ${JSON.stringify(item)}\n`).join('')}`;
  const yaml = [
    line('human', human),
    list('follows', follows),
    list('posts', posts),
    line('bio', bio),
    line('drawnAs', drawnAs),
    line('activity', activity),
    writeDetails(details),
  ].join('');
  return yaml && `---\n${yaml}---\n\n`;
}
