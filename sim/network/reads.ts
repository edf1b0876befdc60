import type { Operation } from '../../runtime/protocol/operations.js';
import type { Outcome } from '../../runtime/protocol/views.js';
import { type Lens, postView } from './lens.js';
import type { Network } from './network.js';
import { search } from './search.js';
import { chainOf, threadOf } from './threads.js';
import { unknownCommunity, unknownId } from './writes.js';

export function read(network: Network, { name, args }: Operation, lens: Lens): Outcome {
  switch (name) {
    case 'get_content': {
      const item = network.items.get(args.id);
      if (!item) return unknownId(args.id);
      return item.kind === 'post' ? threadOf(item, lens, args.offset) : chainOf(item, lens);
    }
    case 'search_posts': {
      const { query, community } = args;
      if (community !== undefined && !network.communities.has(community)) return unknownCommunity(network, community);
      return { kind: 'found', posts: search(network, query, community).map((post) => postView(post, lens)) };
    }
    default:
      throw new RangeError(`${name} is not a read.`);
  }
}
