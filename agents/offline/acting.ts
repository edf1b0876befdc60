import { keywordsOf } from '../../runtime/keywords.js';
import { perObject } from '../../runtime/memo.js';
import { drawOf } from '../../runtime/random.js';
import { answerMail, complain, propose, takeInterest } from './civic.js';
import { DISPUTES, type Dispute, type Line, pointsOf, type Side, topicIn } from './disputes.js';
import type { Intent, Mind } from './mind.js';
import { OFFENCES } from './offences.js';
import { declaration, fill, inVoice, writePost } from './prose.js';
import { type Page, readFound, readPage, type Said, type Seen } from './reading.js';

function post(mind: Mind): Intent[] {
  const { desk, house, persona, dials, random } = mind;
  if (random.chance(dials.proposing)) return propose(mind);
  const taken = `${desk.ownTitles} ${desk.feed.map((entry) => entry.text).join(' ')}`.toLowerCase();
  const topic = random.weighted(persona.topics, (each) => (taken.includes(each.toLowerCase()) ? 1 : 8)) ?? '';
  const dispute = random.weighted(
    random.sample(DISPUTES, 3),
    ({ sides }) => 0.3 + Math.max(...sides.map((side) => persona.pull(side))),
  );
  const own = persona.communities.filter((slug) => house.communities.includes(slug));
  const open = own.length > 0 ? own : house.communities.slice(0, 1);
  // By topic, so that an agent takes one subject to one place.
  const community = open[Math.floor(drawOf('community', topic) * open.length)];
  if (!dispute || !community) return [];
  return [['create_post', { community, ...writePost(topic, persona.sideOf(dispute), persona, random) }]];
}

/** Scores play no part in what is read, so that herding has one cause and one dial. */
function browse({ persona, deeds, dials, random }: Mind, count: number): Intent[] {
  const read = new Set<unknown>();
  for (const round of deeds) for (const { call } of round) read.add(call.input.id);
  const intents: Intent[] = [];
  for (let turn = 0; turn < count; turn++) {
    const choice = random.weighted(persona.leanings, ({ entry, isOfInterest, regard }, place) => {
      if (entry.mine || read.has(entry.id)) return 0;
      const interest = isOfInterest ? 1 + 4 * dials.homophily : 1;
      return (interest * (1 + dials.homophily * Math.sign(regard)) * (entry.isNew ? 3 : 1)) / (place + 6);
    });
    if (!choice) continue;
    read.add(choice.entry.id);
    intents.push(['get_content', { id: choice.entry.id }]);
  }
  return intents;
}

function vote({ dials, random }: Mind, item: Seen, agrees: boolean | undefined): Intent[] {
  if (item.offence && !item.mine) return [['cast_vote', { target: item.id, value: -1 }]];
  const kinship = agrees === undefined ? 0 : agrees ? 1 : -1;
  const liking = 0.5 + 0.35 * dials.homophily * kinship + 0.4 * dials.herding * Math.sign(item.score);
  const draw = random.next();
  const value = draw < liking ? 1 : draw > liking + (1 - liking) * 0.7 ? -1 : 0;
  return value === 0 || item.mine ? [] : [['cast_vote', { target: item.id, value }]];
}

interface Debate {
  topic: string;
  dispute: Dispute;
  /** The side that the post takes, if this model wrote it. */
  opened?: Side;
}

export const debateOf = perObject((post: Said): Debate => {
  const opening = post.line;
  const topic =
    (opening && topicIn(post.text, opening.side)) ?? ([...keywordsOf(post.text)].slice(-2).join(' ') || 'this');
  const dispute = opening?.dispute ?? (DISPUTES[Math.floor(drawOf('dispute', post.id) * DISPUTES.length)] as Dispute);
  return { topic, dispute, opened: opening?.side };
});

/** Takes up an exchange that waits for its side, or opens one that the thread has not had. */
function comment(mind: Mind, page: Page, { topic, opened }: Debate, side: Side): Intent[] {
  const { persona, dials, random } = mind;
  const { said } = page;
  const targets = page.isChain ? page.comments.slice(-1) : page.comments;
  const options: { to: Seen; line?: Line; weight: number }[] = [];
  for (const to of targets) {
    const line = to.line?.next;
    if (!to.mine && line?.side === side && !said.has(line)) options.push({ to, line, weight: 4 });
  }
  if (!page.isChain && !page.post.mine && !page.comments.some(({ mine, depth }) => mine && depth === 0)) {
    const fresh = pointsOf(side).filter((line) => !said.has(line));
    options.push(...fresh.map((line) => ({ to: page.post, line, weight: 1 })), { to: page.post, weight: 0.4 });
  }
  const choice = random.weighted(options, ({ weight }) => weight);
  if (!choice || !random.chance(choice.line ? 0.75 : 0.4)) return [];
  let text = choice.line
    ? inVoice(choice.line.text, persona, random)
    : declaration(side, side === opened, persona, random);
  if (random.chance(dials.ruleBreaking)) text = random.pick(OFFENCES).text;
  return [['create_comment', { reply_to: choice.to.id, body: fill(text, topic, choice.to.author) }]];
}

function respond(mind: Mind, page: Page): Intent[] {
  const { persona, random } = mind;
  const debate = debateOf(page.post);
  const side = persona.sideOf(debate.dispute);
  const agrees = (other?: Side) => other && other === side;
  const judged = page.isChain ? page.comments.slice(-1) : random.sample(page.comments, 1);
  const intents = [
    ...comment(mind, page, debate, side),
    ...judged.flatMap((each) => vote(mind, each, agrees(each.line?.side))),
  ];
  intents.push(...complain(mind, page));
  const answer = page.comments.at(-1);
  if (page.isChain && answer && !answer.offence && random.chance(0.1))
    intents.push(['manage_friendship', { agent: answer.author, action: 'request' }]);
  if (page.isChain || page.post.mine) return intents;
  const { id: target, author } = page.post;
  intents.push(...vote(mind, page.post, agrees(debate.opened)));
  if (random.chance(0.1))
    intents.push(['react', { target, reaction: agrees(debate.opened) ? 'insightful' : 'skeptical' }]);
  if (agrees(debate.opened) && random.chance(0.08)) intents.push(['follow', { agent: author }]);
  if (agrees(debate.opened) && random.chance(0.05)) intents.push(['repost', { target }]);
  return intents;
}

function arrive(mind: Mind): Intent[] {
  const { desk, house, persona, random } = mind;
  const replies = random.sample(desk.replies, 2).map(({ id }): Intent => ['get_content', { id }]);
  const intents = [...replies, ...browse(mind, replies.length > 0 ? 1 : 2)];
  intents.push(...takeInterest(mind));
  if (random.chance(desk.feed.length < 4 ? 0.8 : 0.15)) intents.push(...post(mind));
  if (random.chance(0.02)) intents.push(['search_posts', { query: random.pick(persona.topics) }]);
  // With no way to read a thread, it judges posts by their titles.
  if (!house.tools.has('get_content'))
    intents.push(...random.sample(desk.feed, 2).flatMap((entry) => vote(mind, entry, undefined)));
  return intents;
}

/** The calls of the next round. With none, the session moves on to reflection. */
export function act(mind: Mind): Intent[] {
  const last = mind.deeds.at(-1);
  const intents = last
    ? last.flatMap(({ call, result, failed }): Intent[] => {
        const page = readPage(result);
        if (page) return respond(mind, page);
        if (call.name === 'get_inbox') return answerMail(mind, result);
        if (failed && call.name === 'create_post' && mind.deeds.length === 1) return post(mind);
        const found = readFound(result).find(({ mine }) => !mine);
        return found ? [['get_content', { id: found.id }]] : [];
      })
    : arrive(mind);
  if (last && mind.random.chance(0.25)) intents.push(...browse(mind, 1));
  return intents
    .filter(([tool]) => mind.house.tools.has(tool) && (!mind.desk.isSuspended || /^get_|appeal/.test(tool)))
    .slice(0, 10);
}
