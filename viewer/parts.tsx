import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { adjust, linkTo } from './route.js';
import { figure, grouped } from './wording.js';

type Children = { children: ComponentChildren };

export type Tone = 'good' | 'bad' | 'warn';

export function Tag({ children, tone }: Children & { tone?: Tone }) {
  return <span class={`tag ${tone ?? ''}`}>{children}</span>;
}

export function Empty({ children }: Children) {
  return <p class="empty">{children}</p>;
}

export function AgentLink({ name }: { name: string }) {
  return (
    <a class="name" href={linkTo('agent', { name })}>
      {name}
    </a>
  );
}

export function SessionLink(props: { agent: string; tick: number; item?: string; children?: ComponentChildren }) {
  const { children = 'Prompt', ...params } = props;
  return <a href={linkTo('session', params)}>{children}</a>;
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

/** Draws a long list a part at a time. */
export function Paged<T>({
  of,
  step = 30,
  children,
}: {
  of: T[];
  step?: number;
  children(shown: T[]): ComponentChildren;
}) {
  const [count, setCount] = useState(step);
  return (
    <>
      {children(of.slice(0, count))}
      {of.length > count && (
        <button type="button" class="more" onClick={() => setCount(count * 2)}>
          Show more ({grouped(of.length - count)} left)
        </button>
      )}
    </>
  );
}

/** A heading that starts with `#` is that of a column of numbers. */
export function Table({ label, head, rows }: { label: string; head: string[]; rows: ComponentChildren[][] }) {
  const classOf = (column: number) => (head[column]?.startsWith('#') ? 'number' : undefined);
  return (
    <section class="card table" aria-label={label}>
      <table>
        <thead>
          <tr>
            {head.map((text, column) => (
              <th key={text} scope="col" class={classOf(column)}>
                {text.replace(/^#/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} class={classOf(column)}>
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

export function Search({ label, value = '' }: { label: string; value?: string }) {
  return (
    <input
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      value={value}
      onInput={({ currentTarget }) => adjust({ q: currentTarget.value })}
    />
  );
}

/** Whether a text has every word of the query, in any case. */
export function matcher(query = ''): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/** A choice that is kept in the address, under `param`. The first option is the default. */
export function Choice(props: { label: string; param: string; value?: string; options: [string, string][] }) {
  const { label, param, value = '', options } = props;
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => adjust({ [param]: currentTarget.value })}>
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
