// The table of banners.
import { defineTable } from '../../agents/kit/index.js';
import { postsMeant } from '../content/index.js';
import type { MicroblogEvent } from './state.js';

const postBanners = defineTable({
  description: 'A row for each banner that was put on a post. A later one takes the place of an earlier one.',
  columns: {
    post: ['text', 'The post'],
    tick: ['integer', 'The first tick in which the post had it'],
    text: ['text', 'What it says'],
  },
  omitEmpty: true,
  *rows(c, past) {
    for (const [{ text }, row] of postsMeant<Extract<MicroblogEvent, { type: 'banner' }>>(c, past, 'banner'))
      yield { ...row, text };
  },
});

export const microblogTables = { postBanners };
