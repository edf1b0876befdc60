// Limits and arguments that the tools and interventions of several features share.
import { idAmong, z } from '../../agents/kit/index.js';

export const TITLE_LIMIT = 300;
export const BODY_LIMIT = 65_536;

export const othersItem = idAmong('post', 'comment').describe('The id of a post or comment');

/** For a scenario: a text of 1 to `limit` characters. */
export const givenText = (limit: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(limit)
    .transform((given) => given.toWellFormed());
