import { z } from 'zod';
import { InputError } from '../../runtime/errors.js';
import { readText } from '../../runtime/files.js';
import { plainName, readTable } from '../../runtime/table.js';
import { parseData } from '../scenarios/document.js';
import { checked } from '../scenarios/issues.js';
import { type Intervention, type SeedPost, seedPost } from '../scenarios/study-fields.js';

const SIZE_LIMIT = 10_000_000;

/** The posts in a table, or in a YAML or JSON list. */
function readSeedPosts(path: string): SeedPost[] {
  const text = readText(path, SIZE_LIMIT);
  if (/\.(ya?ml|json)$/i.test(path)) return parseData(text, path, z.array(seedPost).min(1));
  const table = readTable(text, path, { required: ['title'], known: Object.keys(seedPost.shape) });
  if (!table?.rows.length) {
    throw new InputError(
      `${path}: it holds no posts under a "title" column. Start it with the row "title,body,community", and add a row for each post.`,
    );
  }
  const keys = table.header.map(plainName);
  return table.rows.map(({ cells, line }) => {
    const given = keys.flatMap((key, column) => {
      const cell = cells[column]?.trim();
      return cell ? [[key, key === 'tick' && /^[\d.]+$/.test(cell) ? Number(cell) : cell]] : [];
    });
    return checked(seedPost, Object.fromEntries(given), () => `${path}:${line}`);
  });
}

/** The posts that an intervention seeds, if any. */
export function postsOf({ post, posts }: Intervention): SeedPost[] {
  if (posts) return readSeedPosts(posts);
  return post ? [post] : [];
}
