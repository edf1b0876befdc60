import { columnsFor } from '../../runtime/columns.js';
import { InputError } from '../../runtime/errors.js';
import { once } from '../../runtime/memo.js';
import { attributesOf, type Detail, storable, withDetails } from '../details.js';
import type { Unfiltered } from '../folder.js';
import { parseSoul } from '../markdown.js';
import { EMPTY_PERSONA, type Role, rolesByHeading } from '../roles.js';
import { Roster } from '../roster.js';
import type { Character, Soul } from '../soul.js';
import { listed, type Warning } from '../warning.js';
import { writeSoul } from '../write.js';
import { takeActivity } from './activity.js';
import { typedDetails } from './columns.js';
import { headingsOf, KEYS, labelled, type Meanings, type Rows, type TableRules } from './fields.js';
import { checkFirstRow, likelyCodes, withoutCodes } from './missing.js';
import { namesOf } from './naming.js';
import { nameIn, type Profile, profileOf } from './profile.js';

export type Imported = Character & { place: string; unfiltered: Unfiltered; warnings: Warning[] };

const NO_PERSONAS =
  'No column holds descriptions, so each agent has only its shown attributes. Give the cohort a "persona", or name a column with "columns: { identity: HEADING }".';

/** A note or a row of units would shift the id of every row below, if it were taken for a person. */
function checkPerson(
  { row, name, soul }: Profile,
  meanings: Meanings,
  roles: ReadonlyMap<string, Role>,
  hasNames: boolean,
): void {
  if (name !== '' || soul.identity !== '') return;
  const telling = row.fields.filter(([heading]) => !hasNames || roles.get(heading) === 'persona');
  if (nameIn(row, meanings) === '' && labelled(telling, row.place) === '') {
    throw new InputError(`${row.place}: this has neither a name nor a description. Fill one in, or remove it.`);
  }
}

function soulOf({ soul: { human, ...parts } }: Profile, name: string): Soul {
  // Going through Markdown gives the soul that its written file will give.
  return { ...parseSoul(storable(writeSoul({ name, preface: '', ...parts, extra: [], log: [] }))).soul, human };
}

function meaningsOf(headings: string[], { columns }: TableRules, file: string): Meanings {
  const found = Object.entries(columnsFor(headings, KEYS, columns, file));
  return Object.fromEntries(found.map(([key, all]) => [key, all.flatMap((at) => headings[at] ?? [])])) as typeof KEYS;
}

/** Finds a row by its id, or by the name that the file gives it even where that is hidden. */
function rowFinder(inFile: string[], details: Detail[][]) {
  const roster = once(() => new Roster(inFile.map((name, at) => ({ name, ...attributesOf(details[at] ?? []) }))));
  const rows = once(() => new Map(inFile.map((name, at) => [name, at])));
  return (text: string, place: string) => rows().get(roster().find(text, () => place) ?? '');
}

function followsOf(profile: Profile, name: string, names: string[], rowOf: ReturnType<typeof rowFinder>) {
  const targets = [
    // pandas prints whole numbers as 1.0 once a column has had a gap.
    ...profile.followedRows.map((id) => ({ id, to: /^\d+(?:\.0+)?$/.test(id) ? names[Number(id)] : undefined })),
    ...profile.followedNames.map((id) => ({ id, to: names[rowOf(id, profile.row.place) ?? -1] })),
  ];
  const strangers = targets.filter(({ to }) => to === undefined).map(({ id }) => id);
  const warnings: Warning[] = [];
  if (targets.some(({ to }) => to === name)) {
    warnings.push({ kind: 'with a self-follow', message: `${name} follows itself. That follow is left out.` });
  }
  if (strangers.length > 0) {
    const ids = profile.followedRows.length > 0 ? ` An id is a row number, from 0 to ${names.length - 1}.` : '';
    const message = `${name} follows ${listed(strangers)}, outside this file, and that is left out.${ids}`;
    warnings.push({ kind: 'with a follow outside the file', message });
  }
  return { follows: [...new Set(targets.flatMap(({ to }) => (to === undefined || to === name ? [] : to)))], warnings };
}

/** The people in the rows of a profile file. `unique` gives out their names. */
export function readProfiles(
  found: Rows,
  file: string,
  unique: (name: string) => string,
  rules: TableRules,
): Imported[] {
  if (found.rows.length === 0) throw new InputError(`${file}: no profiles here. Add one for each agent.`);
  const headings = headingsOf(found.rows);
  const [roles, meanings] = [rolesByHeading(rules.roles ?? {}, headings), meaningsOf(headings, rules, file)];
  const { rows, activities, warnings: ofActivity } = takeActivity(withoutCodes(found.rows, rules, file), roles);
  const profiles = rows.map((row) => profileOf(row, meanings, roles));
  const { names, drawnAs, areMadeUp, warningsOf } = namesOf(profiles, meanings, roles, unique);
  for (const profile of profiles) checkPerson(profile, meanings, roles, !areMadeUp);
  if (found.isSheet) checkFirstRow(profiles);
  const { details, warnings: ofColumns } = typedDetails(profiles, found.hasDecimalCommas);
  const unread = listed(meanings.unread.filter((heading) => !roles.has(heading)));
  const ofUnread = {
    kind: `from a table that is read without ${unread}`,
    message: `These lists of ids are not read: ${unread}. To keep one as an attribute, give it a role.`,
  };
  const ofFile = [
    ...likelyCodes(details, rules),
    ...(unread ? [ofUnread] : []),
    ...(found.warnings ?? []),
    ...ofActivity,
    ...ofColumns,
  ];
  const rowOf = rowFinder(
    profiles.map(({ name }, at) => (name ? names[at] : drawnAs[at]) ?? ''),
    details,
  );
  const hasPersonas = profiles.some(({ soul }) => soul.identity !== '');
  return profiles.map((profile, index) => {
    const name = names[index] ?? '';
    const { place, line, warnings: ofRow = [] } = profile.row;
    const { follows, warnings: ofFollows } = followsOf(profile, name, names, rowOf);
    const isOwnName = ({ heading, content }: Detail) =>
      content === name && meanings.name.includes(heading) && !roles.has(heading);
    const [soul, own] = [soulOf(profile, name), details[index]?.filter((detail) => !isOwnName(detail)) ?? []];
    const activity = activities[index];
    const lack = hasPersonas ? { message: `${name} has no persona or description.`, line } : { message: NO_PERSONAS };
    return {
      name,
      ...withDetails(soul, own),
      unfiltered: { soul, details: own, drawnAs: drawnAs[index] ?? name },
      memory: '',
      place,
      ...(activity !== undefined && { activity }),
      ...(follows.length > 0 && { follows }),
      ...(profile.posts.length > 0 && { posts: profile.posts }),
      warnings: [
        ...warningsOf(index),
        ...(soul.identity === '' ? [{ kind: EMPTY_PERSONA, ...lack }] : []),
        ...[...ofFollows, ...ofRow].map((warning) => ({ ...warning, line })),
        ...ofFile,
      ],
    };
  });
}
