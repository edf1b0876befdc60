import type { Profile } from '../../runtime/protocol/views.js';
import { counted } from '../../runtime/text.js';
import { postLine } from './dashboard.js';

export function renderProfile({ agent, karma, followers, communities, posts }: Profile, reader: string): string {
  const facts = [
    `Profile of ${agent}`,
    ...(karma === undefined ? [] : [`karma ${karma}`]),
    counted(followers, 'follower'),
    ...(communities.length > 0 ? [`in ${communities.join(', ')}`] : []),
  ];
  return [facts.join(' · '), ...posts.map((post) => postLine(post, reader))].join('\n');
}
