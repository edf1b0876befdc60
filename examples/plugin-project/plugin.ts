// Thanks: an agent can thank another for a post, and sees on its dashboard who has thanked it.
import type { Plugin } from 'stoa-sim';
import { defineFeature, type Feature, forum, id, joined, prose, refusal, text, z } from 'stoa-sim/kit';

interface Thanked {
  type: 'thanks.given';
  agent: string;
  to: string;
  words: string;
}

export const thanks: Feature<Thanked[], Thanked> = defineFeature({
  name: 'thanks',
  version: 1,
  needs: [forum],

  // State changes only in `apply`, so that the journal can rebuild it.
  events: ['thanks.given'],
  init: (): Thanked[] => [],
  apply: (all, event: Thanked) => void all.push(event),

  tools: {
    give_thanks: {
      description: 'Thank the author of a post or comment, in private.',
      args: z.object({ target: id, words: prose(200) }),
      // With an example, the offline model tries the tool.
      example: { words: 'This changed my mind.' },
      write(c, { target, words }, agent) {
        const to = c.get(forum).items.get(target)?.author;
        if (to === undefined) return refusal('not_found', 'Nothing has that id.');
        if (to === agent) return refusal('own_content', 'You cannot thank yourself.');
        return { events: [{ type: 'thanks.given', agent, to, words }] };
      },
    },
  },

  sections: {
    thanks(c, reader) {
      const view = c
        .get(thanks)
        .filter(({ to }) => to === reader.name)
        .slice(-3);
      // text`…` quotes what agents wrote, so that it cannot pass for a part of the prompt.
      return {
        view,
        heading: 'Thanks to you',
        text: joined(view.map(({ agent, words }) => text`- ${agent}: ${words}`)),
      };
    },
  },
});

export default { features: [thanks] } satisfies Plugin;
