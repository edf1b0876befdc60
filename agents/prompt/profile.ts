import type { Profile } from '../../runtime/protocol/views.js';
import { counted } from '../../runtime/text.js';
import { postLine } from './dashboard.js';
import { block } from './quote.js';

export function renderProfile({ agent, karma, followers, about, communities, posts }: Profile, reader: string): string {
  const facts = [
    `Profile of ${agent}`,
    ...(karma === undefined ? [] : [`karma ${karma}`]),
    counted(followers, 'follower'),
    ...(communities.length > 0 ? [`in ${communities.join(', ')}`] : []),
  ];
  const said = about ? [block([about.bio, about.place, ...(about.links ?? [])].filter(Boolean).join('\n'), 2000)] : [];
  return [facts.join(' · '), ...said, ...posts.map((post) => postLine(post, reader))].join('\n');
}
