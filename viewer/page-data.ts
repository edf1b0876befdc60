// Gets the data, from the report itself or from `stoa view`.
import { useEffect, useState } from 'preact/hooks';
import type { Collection, OnDemand, PageData } from '../study/report/data.js';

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

interface Loaded {
  data?: PageData;
  /** Why there is no data, or none that is fresh. */
  fault?: string;
}

export function usePageData(): Loaded {
  const [loaded, setLoaded] = useState<Loaded>({});
  useEffect(() => {
    const connect = () => {
      const socket = new WebSocket(`ws://${location.host}/live?${new URLSearchParams(about)}`);
      socket.onmessage = ({ data }) => setLoaded({ data: JSON.parse(data) });
      socket.onclose = () => {
        setLoaded(({ data }) => ({
          data,
          fault: '"stoa view" has stopped, so this page no longer follows the folder.',
        }));
        setTimeout(connect, RETRY_MS);
      };
    };
    if (isServed) return connect();
    unpack<PageData>('data').then(
      (data) => setLoaded({ data }),
      () => setLoaded({ fault: 'This file is damaged. Make it again with "stoa report".' }),
    );
  }, []);
  return loaded;
}

const wholeFile = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
const unpacked = new Map<Collection, Promise<Map<string, unknown>>>();

async function take(collection: Collection, key: string): Promise<unknown> {
  if (isServed) return (await fetch(`on-demand?${new URLSearchParams({ ...about, collection, key })}`)).json();
  await wholeFile;
  const entries = unpacked.get(collection) ?? unpack<[string, unknown][]>(collection).then((each) => new Map(each));
  unpacked.set(collection, entries);
  return (await entries).get(key);
}

/** `undefined` while it loads, and `null` if there is none. It is taken again when `version` changes. */
export function useOnDemand<S extends Collection>(
  collection: S,
  key: string,
  version?: unknown,
): OnDemand[S] | null | undefined {
  const place = `${collection} ${key}`;
  const [taken, setTaken] = useState<{ place: string; value: unknown }>();
  useEffect(() => {
    let isWanted = true;
    take(collection, key)
      .catch(() => null)
      .then((value) => isWanted && setTaken({ place, value: value ?? null }));
    return () => {
      isWanted = false;
    };
  }, [place, version]);
  return taken?.place === place ? (taken.value as OnDemand[S] | null) : undefined;
}
