/** Adds an item to the list that a map holds under `key`. */
export function fileUnder<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Groups in the order in which their keys first appear. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) fileUnder(groups, keyOf(item), item);
  return [...groups.values()];
}

/** Adds to the sum that a map holds under `key`, and gives the new sum. */
export function addTo<Key>(sums: Map<Key, number>, key: Key, amount = 1): number {
  const sum = (sums.get(key) ?? 0) + amount;
  sums.set(key, sum);
  return sum;
}

/** How often each value occurs, in the order in which they first appear. */
export function frequencies<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) addTo(counts, value);
  return counts;
}
