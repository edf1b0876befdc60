import { useEffect, useState } from 'preact/hooks';
import type { PageData, Shelf, Shelved } from '../study/report/data.js';

const RETRY_MS = 2000;

/** A report carries its data. Without any, the page came from `stoa view`. */
export const isServed = !document.getElementById('data');

/** The folder of the run that is shown, where `stoa view` serves an experiment. */
export const servedRun = isServed ? new URLSearchParams(location.search).get('run') : null;
const about: Record<string, string> = servedRun === null ? {} : { run: servedRun };

async function unpack<T>(id: string): Promise<T | undefined> {
  const text = document.getElementById(id)?.textContent;
  if (!text) return undefined;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(reader).json();
}

export interface Supply {
  data?: PageData;
  /** Why there is no data, or none that is fresh. */
  fault?: string;
}

export function useSupply(): Supply {
  const [supply, setSupply] = useState<Supply>({});
  useEffect(() => {
    const connect = () => {
      const socket = new WebSocket(`ws://${location.host}/live?${new URLSearchParams(about)}`);
      socket.onmessage = ({ data }) => setSupply({ data: JSON.parse(data) });
      socket.onclose = () => {
        setSupply(({ data }) => ({
          data,
          fault: '"stoa view" has stopped, so this page no longer follows the folder.',
        }));
        setTimeout(connect, RETRY_MS);
      };
    };
    if (isServed) return connect();
    unpack<PageData>('data').then(
      (data) => setSupply({ data }),
      () => setSupply({ fault: 'This file is damaged. Make it again with "stoa report".' }),
    );
  }, []);
  return supply;
}

const wholeFile = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
const unpacked = new Map<Shelf, Promise<Map<string, unknown>>>();

async function take(shelf: Shelf, key: string): Promise<unknown> {
  if (isServed) return (await fetch(`shelf?${new URLSearchParams({ ...about, shelf, key })}`)).json();
  await wholeFile;
  const entries = unpacked.get(shelf) ?? unpack<[string, unknown][]>(shelf).then((each) => new Map(each));
  unpacked.set(shelf, entries);
  return (await entries).get(key);
}

/** `undefined` while it loads, and `null` if there is none. It is taken again when `version` changes. */
export function useShelved<S extends Shelf>(shelf: S, key: string, version?: unknown): Shelved[S] | null | undefined {
  const place = `${shelf} ${key}`;
  const [taken, setTaken] = useState<{ place: string; value: unknown }>();
  useEffect(() => {
    let isWanted = true;
    take(shelf, key)
      .catch(() => null)
      .then((value) => isWanted && setTaken({ place, value: value ?? null }));
    return () => {
      isWanted = false;
    };
  }, [place, version]);
  return taken?.place === place ? (taken.value as Shelved[S] | null) : undefined;
}
