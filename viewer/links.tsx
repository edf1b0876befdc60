// Links and commands that any view may use.
import { type ComponentChildren, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Labelling, PageData, RunData } from '../study/report/data.js';
import { Tag } from './parts.js';
import { linkTo, wayBack } from './route.js';
import { Marked } from './search.js';

/** What the page shows, for the parts that any view may use. */
export const Shown = createContext<PageData | undefined>(undefined);

const guests = new WeakMap<object, Set<string>>();

/** A guest is a program or a person outside the run, and has no cohort. */
export function useIsGuest(name: string): boolean {
  const data = useContext(Shown);
  if (data?.kind !== 'run') return false;
  if (!guests.has(data)) guests.set(data, new Set(data.agents.flatMap((each) => (each.cohort ? [] : each.name))));
  return Boolean(guests.get(data)?.has(name));
}

export function AgentLink({ name }: { name: string }) {
  return (
    <span>
      <a class="name" href={linkTo('agent', { name })}>
        <Marked text={name} />
      </a>
      {useIsGuest(name) && [
        ' ',
        <Tag key="guest" tone="warn">
          guest
        </Tag>,
      ]}
    </span>
  );
}

export function SessionLink(props: { agent: string; tick: number; item?: string; children?: ComponentChildren }) {
  const { children = 'Prompt', ...params } = props;
  return <a href={linkTo('session', params)}>{children}</a>;
}

/** Each leads to what its coder was asked. */
export function LabelLinks({ item, labels = [] }: { item: string; labels?: Labelling[] }) {
  return labels.map(([label, answer]) => (
    <a
      key={label}
      class="tag label"
      href={linkTo('coding', { label, item })}
      title="Model-labelled. Opens the coder's prompt."
    >
      {label}: <bdi>{answer ?? 'no label'}</bdi>
    </a>
  ));
}

/** To a list, as the reader left it. */
export function Back({ view, tick, children }: { view: string; tick?: string; children: ComponentChildren }) {
  return (
    <a class="back" href={wayBack(view) ?? linkTo(view, { tick })}>
      ← {children}
    </a>
  );
}

/** The view of all posts. */
export const postsView = ({ isMicroblog }: RunData) =>
  isMicroblog ? { key: 'posts', title: 'Posts' } : { key: 'forum', title: 'Forum' };

/** A command to copy, with each word quoted as a shell needs it. */
export function Command({ words }: { words: string[] }) {
  const quoted = words.map((word) => {
    if (/^[\w./+=@:-]+$/.test(word)) return word;
    // Windows' cmd knows only double quotes.
    return /^[a-z]:\\[^"“”„$`%!]*[^"“”„$`%!\\]$/i.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
  });
  return <code class="command">{['stoa', ...quoted].join(' ')}</code>;
}

/** The folder as a command names it. A report holds no path, so its commands say `where` they are to be run. */
export function folderOf({ path, kind }: PageData): { path: string; where: string } {
  return path ? { path, where: '' } : { path: '.', where: `, in the folder of this ${kind}` };
}
