import { attributesOf } from '../../sim/scenarios/study.js';
import type { Attributes, Particulars } from '../../souls/soul.js';
import { type ColumnSpec, type ColumnType, columnsOf, type TableName } from './columns.js';

/** A column of `agents` for each attribute. One whose name the table has already gets `attribute_` before it. */
export function attributeColumns(people: Iterable<Particulars>): (ColumnSpec & { key: string })[] {
  const taken = new Set(columnsOf('agents').map(({ name }) => name.toLowerCase()));
  return [...attributesOf(people)].map(([key, type]) => {
    let name = key;
    while (taken.has(name.toLowerCase())) name = `attribute_${name}`;
    taken.add(name.toLowerCase());
    return { name, key, type: type === 'string' ? 'text' : type, nullable: true, meaning: '' };
  });
}

export function cellOf(attributes: Attributes = {}, key: string, type: ColumnType) {
  if (!Object.hasOwn(attributes, key)) return null;
  return type === 'text' ? String(attributes[key]) : attributes[key];
}

export function columnsIn(people: Iterable<Particulars>, table: TableName): ColumnSpec[] {
  return [...columnsOf(table), ...(table === 'agents' ? attributeColumns(people) : [])];
}
