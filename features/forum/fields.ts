import { forgiving, idAmong, z } from '../../agents/kit/index.js';

export const TITLE_LIMIT = 300;
export const BODY_LIMIT = 65_536;
/** Agents can read this community, but not post in it. */
export const CLOSED_COMMUNITY = 'news';

export const slug = (name: 'community' | 'open community' = 'community') =>
  forgiving((given) => given.toLowerCase().replace(/^(#|\/?[cr]\/)/, ''), z.string().max(100)).meta({ names: [name] });

export const othersItem = idAmong('post', 'comment').describe('The id of a post or comment');

/** For a scenario: a text of 1 to `limit` characters. */
export const givenText = (limit: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(limit)
    .transform((given) => given.toWellFormed());
