import { stringify } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../runtime/errors.js';
import { clip, oneLine } from '../runtime/text.js';
import { parseYaml } from '../runtime/yaml.js';
import type { Warning } from './warning.js';

const FRONT_MATTER = /^---[ \t]*\r?\n([\s\S]*?\n)---[ \t]*(?=\r?\n|$)/;
const OWN_KEY = /^(?:human|follows|posts):/m;

const texts = z.array(z.string().trim().min(1)).optional();
const ProfileDetails = z.strictObject({
  human: z.stringbool().optional(),
  follows: texts,
  posts: texts,
});

/** What a `SOUL.md` says, above its title, of its agent's standing on the network. No prompt shows it. */
export type ProfileDetails = z.output<typeof ProfileDetails>;

/** Takes the account off the top of a soul. Any other front matter stays, as text. `rest` keeps the line numbers. */
export function splitAccount(text: string): { account?: ProfileDetails; rest: string; warnings: Warning[] } {
  const [block, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (!block || !yaml || !OWN_KEY.test(yaml)) return { rest: text, warnings: [] };
  try {
    // Under this schema every value is text, so an agent may be called 007 or null.
    const { document } = parseYaml(yaml, 'front matter', { schema: 'failsafe' });
    if (document.errors[0]) throw document.errors[0];
    const account = ProfileDetails.parse(document.toJS());
    return { account, rest: block.replace(/[^\n]/g, '') + text.slice(block.length), warnings: [] };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error).replace(/[✖→]/g, '') : messageOf(error);
    const message = `The front matter is kept as text (${clip(oneLine(cause), 300)}). It may hold only "human: true" and the lists "follows" and "posts".`;
    return { rest: text, warnings: [{ kind: 'with unusable front matter', message, line: 1 }] };
  }
}

/** The front matter for `account`, or nothing if it says nothing. */
export function writeAccount({ human, follows, posts }: ProfileDetails): string {
  const said = { human, follows: follows?.length ? follows : undefined, posts: posts?.length ? posts : undefined };
  if (Object.values(said).every((value) => value === undefined)) return '';
  // Each text takes one line, so none can end the block.
  const style = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;
  return `---\n${stringify(said, style)}---\n\n`;
}
