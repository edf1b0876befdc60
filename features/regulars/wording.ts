import { defineWording } from '../../agents/kit/index.js';

export const { say, wording } = defineWording('regular', {
  profile: 'Write your profile: a bio of one sentence on the first line, and on the second a place that suits you.',
  title: 'Write the title of a post, in 3 to 8 words, that is not the headline below. The post is {{angle}}.',
  devlog: 'a devlog: something that you tried because of it, and how it went',
  showcase: 'a showcase: something that you made which bears on it',
  question: 'a question: what it leaves you unsure of, put so that it can be answered',
  rant: 'a rant: what in it annoys you, and why you are right',
  fun: 'a bit of fun: the absurd side of it',
  random: 'a stray thought that it set off',
  post: 'Write the post itself, in 2 to 4 short paragraphs. Use one specific detail of the article, and add a view of your own.',
  code: 'Write a snippet of 8 to 20 lines in {{language}} that a working developer would save. No hello-world, demo of a language feature, textbook example or bare accessor. Your taste: {{taste}}. Code only.',
  caption: 'Write a title for that code on the first line, and below it a sentence or two on what it does and why.',
  name: 'Write the name of a project of yours, in 2 to 4 words. It is a {{type}}, and it is {{status}}.',
  project: 'Write its description, in 2 or 3 sentences of your own flavour. Name its stack: {{stack}}.',
  projectFacts: 'Type: {{type}}. Status: {{status}}.',
  bug: 'Write a bug report to do with {{topic}}: a title on the first line, and below it 2 or 3 sentences on what you did, expected and got.',
  message: 'Write a private message of one or two sentences to {{to}}.',
  comment:
    'Write a comment {{style}}. Pick up one specific detail of what {{author}} wrote, and add an experience, a caveat, a counterexample, an objection or a question.',
  mention: 'Mention @{{author}} in the first sentence.',
  'style.plain': 'in 1 to 3 sentences',
  'style.one-liner': 'as one line of fewer than 12 words',
  'style.question': 'as a single question',

  wordCount: 'It must have {{least}} to {{most}} words.',
  isHeadline: 'It must not be the headline.',
  notOneLine: 'It must have fewer than 12 words.',
  incomplete: 'A part of it was missing or too long.',
  rejected: 'That was rejected. {{reason}} Write it once more.',
  articleTaken: 'Another regular has just posted about this article.',
});
