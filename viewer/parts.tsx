// Tags, lists, tables and tabs, which know nothing of a run.
import type { ComponentChildren } from 'preact';
import { figure, grouped } from './format.js';
import { adjust, linkTo, param } from './route.js';

type Children = { children: ComponentChildren };

export type Tone = 'good' | 'bad' | 'warn';

export function Tag({ children, tone }: Children & { tone?: Tone }) {
  return <span class={`tag ${tone ?? ''}`}>{children}</span>;
}

export function Empty({ children }: Children) {
  return <p class="empty">{children}</p>;
}

export function Stats({ of }: { of: [label: string, value: string | number][] }) {
  return (
    <dl class="stats">
      {of.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{typeof value === 'number' ? figure(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface PagedProps<T> {
  of: T[];
  step?: number;
  /** The key of the address that holds how many are shown. Each list of a view needs its own. */
  name?: string;
  /** What is said if the list is empty. */
  empty?: string;
  children(shown: T[]): ComponentChildren;
}

/** Draws a long list a part at a time. */
export function Paged<T>({ of, step = 30, name = 'show', empty, children }: PagedProps<T>) {
  const count = Math.max(step, Number(param(name)) || 0);
  if (of.length === 0) return empty ? <Empty>{empty}</Empty> : null;
  return (
    <>
      {children(of.slice(0, count))}
      {of.length > count && (
        <button type="button" class="more" onClick={() => adjust({ [name]: count * 2 })}>
          Show more ({grouped(of.length - count)} left)
        </button>
      )}
    </>
  );
}

/** Entries in one card. */
export function List<T>({
  children,
  ...paged
}: Omit<PagedProps<T>, 'children'> & { children(each: T, index: number): ComponentChildren }) {
  return <Paged {...paged}>{(shown) => <div class="card list">{shown.map(children)}</div>}</Paged>;
}

interface TableProps<T> extends Omit<PagedProps<T>, 'children'> {
  label: string;
  head: string[];
  row(each: T): ComponentChildren[];
}

export function PagedTable<T>({ label, head, row, step = 50, ...paged }: TableProps<T>) {
  return (
    <Paged {...paged} step={step}>
      {(shown) => <Table {...{ label, head }} rows={shown.map(row)} />}
    </Paged>
  );
}

/** A heading that starts with `#` is that of a column of numbers. On a narrow screen, each row of a wide table is a block. */
export function Table({ label, head, rows }: { label: string; head: string[]; rows: ComponentChildren[][] }) {
  const classOf = (column: number) => (head[column]?.startsWith('#') ? 'number' : undefined);
  return (
    <section class={`card table ${head.length > 3 ? 'wide' : ''}`} aria-label={label}>
      <table>
        <thead>
          <tr>
            {head.map((text, column) => (
              <th key={column} scope="col" class={classOf(column)}>
                {text.replace(/^#/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} class={classOf(column)} data-label={head[column]?.replace(/^#/, '')}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** A choice that is kept in the address, under `name`. The first option is the default. */
export function Choice(props: { label: string; name: string; value?: string; options: [string, string][] }) {
  const { label, name, value = param(name), options } = props;
  const chosen = (options.find(([key]) => key === value) ?? options[0])?.[0];
  return (
    <select aria-label={label} value={chosen} onChange={({ currentTarget }) => adjust({ [name]: currentTarget.value })}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Links to the parts of a view. */
export function Tabs({ label, tabs }: { label: string; tabs: { text: string; href: string; isCurrent: boolean }[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ text, href, isCurrent }) => (
        <a key={href} href={href} aria-current={isCurrent ? 'page' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** Tabs for the `parts` of a view, and the part that the address asks for. The first is the default. */
export function Parts(props: {
  label: string;
  view: string;
  keep?: Record<string, string>;
  parts: [key: string, text: string, content: ComponentChildren][];
}) {
  const { label, view, keep, parts } = props;
  const current = parts.find(([key]) => key === param('part')) ?? parts[0];
  const tabs = parts.map(([part, text]) => ({
    text,
    href: linkTo(view, { ...keep, part }),
    isCurrent: part === current?.[0],
  }));
  return (
    <>
      <Tabs {...{ label, tabs }} />
      {current?.[2]}
    </>
  );
}
