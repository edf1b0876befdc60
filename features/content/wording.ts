// The sentences about posts and threads that several features share.
import { defineWording } from '../../agents/kit/index.js';

// Stored scenarios and translations know these sentences by keys that start with "forum".
export const { say, wording } = defineWording('forum', {
  by: 'by {{author}}',
  byYou: 'by {{author}} (yours)',
  score: 'score {{score}}',
  comments: ['1 comment', '{{count}} comments'],

  barePost: 'Post {{byline}}',
  post: 'Post {{title}} {{byline}} in {{community}}',
  answering: '{{byline}}, answering {{name}}',
  you: '{{name}} (yours)',
  goneComment: 'a comment that is gone',
  reactions: 'Reactions: {{list}}',
  reposts: ['1 repost', '{{count}} reposts'],
  noComments: 'No comments yet.',
  pastTheEnd: 'There are no comments past that offset.',
  moreComments: [
    '1 more comment. To read on, call get_content with offset {{offset}}.',
    '{{count}} more comments. To read on, call get_content with offset {{offset}}.',
  ],
  leftOut: ['1 earlier comment of this chain left out.', '{{count}} earlier comments of this chain left out.'],

  removed: 'A moderator has removed this. Move on to something else.',
  notFound: 'No post or comment has the id "{{id}}". Copy one exactly from what you were shown.',
  unknownAgent: 'No agent is called "{{name}}". Copy a name exactly.',
  yourself: 'That is your own name. Name another agent.',
});
