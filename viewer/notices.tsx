import type { PageData } from '../study/report/data.js';
import { Command } from './links.js';

/** What holds for the whole page, at its top. */
export function Notices({ data: { ruleBased, leftOut, hidden } }: { data: PageData }) {
  return (
    <div class="notices">
      {ruleBased && (
        <p class="notice calm">
          <strong>Rule-based.</strong> The offline model was used here. What it does is no evidence about language
          models.
        </p>
      )}
      {hidden && hidden.held.length + hidden.withheld > 0 && (
        <p class="notice calm">
          <strong>Hidden attributes.</strong>{' '}
          {hidden.held.length > 0 && (
            <>
              This page groups agents by those that the study uses: <bdi>{hidden.held.join(', ')}</bdi>.{' '}
            </>
          )}
          {hidden.withheld > 0 && `It leaves out ${hidden.withheld} that the study does not use.`}
        </p>
      )}
      {leftOut.length > 0 && (
        <details class="notice calm">
          <summary>To open quickly, this page leaves some things out. The charts and totals cover everything.</summary>
          <ul>
            {leftOut.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

function resumeWords(data?: PageData): string[] | undefined {
  if (data?.kind === 'experiment' && data.isPaused) return ['experiment', 'FILE', '--out', data.path ?? data.folder];
  if (data?.kind === 'run' && ['paused', 'stopped'].includes(data.status)) return ['resume', data.path ?? data.name];
  return undefined;
}

/** A pause or a fault may come at any time, so it stays in sight however far the reader has scrolled. */
export function Standing({ data, fault }: { data?: PageData; fault?: string }) {
  const texts = [...(fault ? [fault] : []), ...(data?.notices ?? [])];
  const words = resumeWords(data);
  return (
    <div class={texts.length > 0 ? 'notice standing' : undefined} aria-live="polite">
      {texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {words && (
        <p>
          To go on: <Command words={words} />
        </p>
      )}
    </div>
  );
}
