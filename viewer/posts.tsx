import type { RunData } from '../study/report/data.js';
import { commentsAt, Entry, type Place } from './entry.js';
import { counted } from './format.js';
import { postsView } from './links.js';
import { Slider, tickOf, valueAt } from './moment.js';
import { Choice, List } from './parts.js';
import { param } from './route.js';
import { isSearching, matcher, Search } from './search.js';

type Order = [key: string, text: string, rank: (place: Place, tick: number) => number];

const DISCUSSED: Order = [
  'discussed',
  'Most discussed',
  ({ thread, item }, tick) => (item === thread ? commentsAt(thread, tick).length : -1),
];
const REPOSTED: Order = [
  'reposted',
  'Most reposted',
  ({ thread, item }, tick) =>
    item === thread ? (thread.reposts ?? []).filter((each) => each.tick <= tick).length : -1,
];
const OTHERS: Order[] = [
  ['top', 'Highest score', ({ item }, tick) => valueAt(item.scores, tick) ?? 0],
  ['new', 'Newest', ({ item }) => item.at],
];

/** The forum or the microblog, as it stood after a tick. */
export function Posts({ run }: { run: RunData }) {
  const [tick, matches, community] = [tickOf(run), matcher(), param('community')];
  const orders = [...(run.isMicroblog ? [REPOSTED] : []), DISCUSSED, ...OTHERS];
  const [, , rank] = orders.find(([key]) => key === param('sort')) ?? (orders[0] as Order);
  const threads = run.threads.filter((each) => each.tick <= tick && each.community === (community ?? each.community));
  const [searches, id] = [isSearching(), param('q')?.trim().toLowerCase() ?? ''];
  const isFound = ({ thread, item }: Place) =>
    (id.length >= 8 && item.id.startsWith(id)) ||
    matches(`${item === thread ? thread.title : ''} ${item.author} ${item.body}`);
  const found = threads
    .flatMap((thread) => [thread, ...(searches ? commentsAt(thread, tick) : [])].map((item) => ({ thread, item })))
    .filter(isFound)
    .map((place) => ({ place, rank: rank(place, tick) }))
    .sort((a, b) => b.rank - a.rank || b.place.item.at - a.place.item.at);
  const communities = [...new Set(run.threads.map((each) => each.community))].filter(Boolean).sort();
  return (
    <div class="column">
      <h1>{postsView(run).title}</h1>
      <Slider run={run} tick={tick} />
      <div class="controls">
        <Search label="Search posts and comments" />
        {communities.length > 0 && (
          <Choice
            label="Community"
            name="community"
            options={[['', 'All communities'], ...communities.map((slug): [string, string] => [slug, slug])]}
          />
        )}
        <Choice label="Order" name="sort" options={orders.map(([key, text]) => [key, text])} />
      </div>
      <p class="note" role="status">
        {searches ? counted(found.length, 'match', 'matches') : counted(found.length, 'post')}
        {threads.some(({ planted }) => planted) && '. A score leaves out the planted vote, which agents saw in it.'}
      </p>
      <List
        of={found}
        empty={threads.length > 0 ? 'Nothing matches this search.' : 'Nobody has posted here by this time.'}
      >
        {({ place }) => <Entry key={place.item.id} {...{ ...place, run, tick }} />}
      </List>
    </div>
  );
}
