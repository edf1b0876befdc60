import type { RunData } from '../study/report/data.js';
import { postsView } from './links.js';
import { marksOf } from './over-time.js';
import { PagedTable } from './parts.js';
import { linkTo } from './route.js';

/** What the numbered lines on a run's charts mark. */
export function Marks({ run }: { run: RunData }) {
  const { marks, markers } = marksOf(run);
  return (
    <PagedTable
      label="Interventions"
      head={['Mark', 'From', 'Intervention']}
      of={marks}
      step={5}
      name="marks"
      row={({ tick, summary }) => [
        markers.find((each) => each.tick === tick)?.label,
        <a key="tick" class="whole" href={linkTo(postsView(run).key, { tick })}>
          tick {tick}
        </a>,
        summary,
      ]}
    />
  );
}
