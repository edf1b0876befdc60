/**
 * Finds what would make a metric's SQL give another number on replay. The database seeds `random()`, `uuid()` and
 * samples of a number of rows, so what is left is the clock, other samples, and the state of DuckDB itself.
 */

const CLOCK = /^(?:now|today|ago|uuidv7|transaction_timestamp|(?:get_)?current_(?:local)?(?:date|time|timestamp))$/;
/** These need no brackets, so the parser takes them for columns. */
const CLOCK_WORD = /^(?:current_(?:date|time|timestamp)|localtime|localtimestamp)$/;
const INTERNAL =
  /^(?:(?:duckdb|pragma|pg|sqlite|current)_.*|information_schema|version|txid_current|stats|vector_type|get_block_size)$/;
/** Any other reads the machine or the database, or runs SQL that is given as a text and so cannot be looked into. */
const TABLE_FUNCTIONS = ['range', 'generate_series', 'unnest', 'repeat', 'repeat_row', 'json_each', 'json_tree'];

const nameOf = (name: unknown) => String(name ?? '').toLowerCase();

function faultOf(node: object): string | undefined {
  const { type, function_name, column_names, table_name, schema_name, sample, ...rest } = Object(node);
  const called = nameOf(function_name);
  const column = column_names?.length === 1 ? nameOf(column_names[0]) : '';
  // With one argument, `age` counts up to today.
  const isAgeNow = called === 'age' && (rest.arguments ?? rest.children ?? []).length < 2;
  if (CLOCK.test(called) || CLOCK_WORD.test(column) || isAgeNow)
    return `${called || column} reads the clock, so a replay would give another number. Use a time from the tables`;
  if (sample?.seed < 0 && sample.method !== 'Reservoir')
    return 'its sample has no seed, so a replay would give another number. Give one, as in "using sample 10% (bernoulli, 1)"';
  const source = type === 'TABLE_FUNCTION' ? nameOf(rest.function?.function_name) : '';
  const internal =
    [called, table_name, schema_name].map(nameOf).find((name) => INTERNAL.test(name)) ??
    (TABLE_FUNCTIONS.includes(source) ? '' : source);
  return internal ? `${internal} may give something else on a replay. Use only the tables of the run` : undefined;
}

/** Why a query might not repeat, if it might not. `tree` is what DuckDB's `json_serialize_sql` makes of it. */
export function unrepeatable(tree: { error?: boolean; error_message?: string }): string | undefined {
  if (tree.error) return `it cannot be checked for a replay (${tree.error_message}). Write it as a plain SELECT`;
  const nodes: object[] = [tree];
  for (const node of nodes) {
    const fault = faultOf(node);
    if (fault) return fault;
    for (const child of Object.values(node)) if (typeof child === 'object' && child !== null) nodes.push(child);
  }
  return undefined;
}
