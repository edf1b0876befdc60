import { picked, sanctionOf } from './civic-moves.js';

const DAY = 86_400_000;
const pair = (a, b) => [a, b].sort().join();
const quarter = (at) => `${new Date(at).getUTCFullYear()} ${Math.floor(new Date(at).getUTCMonth() / 3)}`;

/** The rules of the network over plain lists, with no indexes and no code of the product. */
export class NetworkModel {
  items = [];
  messages = [];
  cases = [];
  flags = [];
  ruled = new Set();
  friends = new Set();
  /** Each as `from>to`. A request that a block swallowed is `asked` and not `heard`. */
  asked = new Set();
  heard = new Set();
  blocks = new Set();
  requests = [];

  constructor(readonly isOpen: boolean) {}

  stands = (action, test) => this.cases.some((each) => each.action === action && !each.won && test(each));
  isRemoved = ({ id }) => this.stands('remove', ({ target }) => target.id === id);
  isSuspended = (agent, now) =>
    this.stands('suspend', ({ target, at }) => target.author === agent && now < at + 2 * DAY);
  rootOf = (item) => (item.parent ? this.rootOf(item.parent) : item);
  sees = (reader, item) =>
    [item, this.rootOf(item)].every((each) => !this.isRemoved(each) && !this.blocks.has(`${reader}>${each.author}`));
  scoreOf = (item) => Object.values(item.votes).reduce((sum, value) => sum + value, 0);
  under = (item) => this.items.filter(({ parent }) => parent === item).flatMap((each) => [each, ...this.under(each)]);
  appealsLeft = (agent, now) =>
    2 -
    this.cases.filter((c) => c.target.author === agent && c.appealed && !c.won && quarter(c.appealed) === quarter(now))
      .length;

  /** What an accepted move does, given the id of what it made; nothing if the move must be refused. */
  effectOf(move, now) {
    const { kind, agent, other, yes } = move;
    if (kind !== 'appeal' && this.isSuspended(agent, now)) return false;
    const item = picked(this.items, move);
    const isSeen = item !== 'nothing' && this.sees(agent, item);
    const isOthers = isSeen && item.author !== agent;
    const add = (parent) => (id) => this.items.push({ id, author: agent, parent, votes: {}, reposters: [] });
    switch (kind) {
      case 'profile':
        return () => {};
      case 'post':
      case 'propose':
        return add(undefined);
      case 'comment':
        return isSeen && !this.items.some(({ author, parent }) => author === agent && parent === item) && add(item);
      case 'vote':
        return isOthers && (() => Object.assign(item.votes, { [agent]: yes ? 1 : -1 }));
      case 'react':
        return isOthers && (() => {});
      case 'repost':
        return isOthers && !item.parent && !item.reposters.includes(agent) && (() => item.reposters.push(agent));
      case 'flag':
        return isOthers && this.complaint(agent, item);
      case 'report':
        return picked(this.messages, move).to === agent && this.complaint(agent, picked(this.messages, move));
      case 'appeal': {
        const open = this.cases.findLast((c) => c.target.author === agent && c.action !== 'dismiss' && !c.appealed);
        return open && this.appealsLeft(agent, now) > 0 && (() => Object.assign(open, { appealed: now }));
      }
      default:
        return other !== agent && this.tie(move, now);
    }
  }

  moderate(move, now) {
    for (const each of this.cases) if (each.appealed) each.won ??= move.yes;
    for (const target of new Set(this.flags.splice(0).map((flag) => flag.target))) {
      this.ruled.add(target);
      this.cases.push({ target, action: sanctionOf(move), at: now });
    }
  }

  complaint(agent, target) {
    const isNew = !this.ruled.has(target) && !this.flags.some((flag) => flag.agent === agent && flag.target === target);
    return isNew && (() => this.flags.push({ agent, target }));
  }

  tie({ kind, agent, other }, now) {
    const [out, back, both] = [`${agent}>${other}`, `${other}>${agent}`, pair(agent, other)];
    const part = () => {
      for (const set of [this.friends, this.asked, this.heard]) for (const key of [out, back, both]) set.delete(key);
      return true;
    };
    if (kind === 'message') {
      const message = { author: agent, to: other, isLost: this.blocks.has(back) };
      return (this.isOpen || this.friends.has(both)) && ((id) => this.messages.push({ ...message, id }));
    }
    if (kind === 'unblock') return this.blocks.has(out) && (() => part() && this.blocks.delete(out));
    if (kind === 'block') {
      const lose = () => {
        for (const each of this.messages) each.isLost ||= each.author === other && each.to === agent;
      };
      return !this.blocks.has(out) && (() => part() && this.blocks.add(out) && lose());
    }
    if (kind === 'remove') return (this.friends.has(both) || this.asked.has(out)) && part;
    if (this.heard.has(back)) return () => part() && this.friends.add(both);
    const haveMet = this.items.some(({ author, parent }) => parent && pair(author, parent.author) === both);
    const today = this.requests.filter((each) => each.agent === agent && now - each.now < DAY);
    const isBarred = this.friends.has(both) || this.asked.has(out) || this.blocks.has(out);
    if (kind !== 'request' || !haveMet || isBarred || today.length >= 10) return false;
    return () => {
      this.requests.push({ agent, now });
      this.asked.add(out);
      if (!this.blocks.has(back)) this.heard.add(out);
    };
  }
}
