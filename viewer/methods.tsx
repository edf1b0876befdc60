import type { ExperimentData } from '../study/report/data.js';
import { useOnDemand } from './page-data.js';
import { Empty, Table } from './parts.js';
import { save } from './save.js';

/** A fenced block, or else a paragraph. */
const BLOCK = /^(`{3,})\w*\n([\s\S]*?)\n\1(?!`)|[^\n]+(?:\n[^\n]+)*/gm;

const unescaped = (text: string) => text.replace(/\\([\\`*_<>[\]|&#~])/g, '$1');

/** Only as much Markdown as `stoa methods` writes, and nothing in it becomes a link or markup. */
function Block({ source, code }: { source: string; code?: string }) {
  if (code !== undefined) return <div class="card text">{code}</div>;
  if (source.startsWith('#')) return source.startsWith('# ') ? null : <h2>{unescaped(source.replace(/^#+ /, ''))}</h2>;
  if (source.startsWith('**')) return <p class="notice">{source.slice(2, -2)}</p>;
  if (!source.startsWith('| ')) return <p>{unescaped(source)}</p>;
  const [head = [], , ...rows] = source.split('\n').map((line) => line.slice(2, -2).split(' | ').map(unescaped));
  return <Table label={head.join(', ')} {...{ head, rows }} />;
}

export function Methods({ data }: { data: ExperimentData }) {
  const methods = useOnDemand('methods', '', data.wholeSeeds);
  const markdown = methods?.markdown;
  return (
    <div class="column methods">
      <h1>Methods</h1>
      {methods === undefined && <Empty>Reading the runs…</Empty>}
      {methods !== undefined && !markdown && (
        <Empty>The methods cannot be drafted: {methods?.fault ?? 'the folder cannot be read.'}</Empty>
      )}
      {markdown && (
        <>
          <div class="controls">
            <p class="note">A draft from what the experiment did, as "stoa methods" prints it.</p>
            <button type="button" onClick={() => save([data.name, 'methods'], 'md', 'text/markdown', `${markdown}\n`)}>
              Save as Markdown
            </button>
          </div>
          {[...markdown.matchAll(BLOCK)].map(([source, , code], index) => (
            <Block key={index} {...{ source, code }} />
          ))}
        </>
      )}
    </div>
  );
}
