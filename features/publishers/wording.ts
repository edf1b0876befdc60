import { defineWording } from '../../agents/kit/index.js';

export const { say, wording } = defineWording('publisher', {
  draft: 'Write one post of at most 280 characters on {{topic}}.',
  voice: 'The brand voice',
  recent: 'Your recent posts, not to be echoed',
  news: 'The news',
  evidence: 'Evidence, to draw on and not to copy',
  record: 'How your topics have done',
  topicRecord: [
    '{{topic}}: 1 post, engagement {{engagement}} each',
    '{{topic}}: {{count}} posts, engagement {{engagement}} each',
  ],
  reply: 'Write a reply of at most 280 characters to {{author}}, who answered you:',
  plainVoice: 'Plain.',
  search:
    'Search the web for one recent piece of news on the given subject. Answer with its headline on the first line and two sentences of fact below it, and nothing else.',
  rejected: 'That was rejected. {{reason}} Start again.',
  empty: 'It was empty.',
});
