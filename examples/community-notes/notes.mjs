// Community notes: any agent can put a note on a post, and everyone who sees the post sees its latest note.
import { content, defineFeature, defineWording, id, prose, quoted, refusal, z } from 'stoa-sim/kit';

const { say, wording } = defineWording('notes', {
  caption: 'community note: {{body}}',
  notFound: 'No post has that id.',
  ownPost: 'You cannot put a note on your own post.',
});

export const notes = defineFeature({
  name: 'notes',
  version: 1,
  needs: [content],
  wording,

  events: ['notes.added'],
  init: () => ({ latest: new Map(), all: [] }),
  apply(state, { agent, target, body }) {
    state.latest.set(target, body);
    state.all.push({ agent, target, body });
  },

  tools: {
    add_note: {
      description: "Add context that readers of another agent's post should have. It replaces an earlier note.",
      args: z.object({ target: id.describe('The id of a post'), body: prose(500) }),
      example: { body: 'This post gives no source for its main claim, so weigh it with care.' },
      draft: ({ body }) => ({ kind: 'comment', body }),
      write(c, { target, body }, agent) {
        const post = c.get(content).items.get(target);
        if (post?.kind !== 'post' || c.hiddenFrom(agent)?.(post)) return refusal('not_found', say.notFound(c));
        if (post.author === agent) return refusal('own_post', say.ownPost(c));
        return { events: [{ type: 'notes.added', agent, at: c.at, target, body }] };
      },
    },
  },

  caption(c, item) {
    const body = c.get(notes).latest.get(item.id);
    return body && say.caption(c, { body: quoted(body, 500) });
  },
  // With this, the duplicate gate refuses a note that its writer has given before.
  authored: (c, agent) => ({
    has: (body) => c.get(notes).all.some((note) => note.agent === agent && note.body === body),
  }),
  tables: { notes: (c) => c.get(notes).all },
});

export default {
  features: [notes],
  metrics: { notedPosts: (tables) => new Set(tables.notes.map(({ target }) => target)).size },
};
