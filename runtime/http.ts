/**
 * The one way out to the network. Model calls, feeds and downloads all go through `httpFetch`, so that all of them
 * honour `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. Node's own `fetch` ignores these.
 */
import { BlockList, isIP } from 'node:net';
import type { Dispatcher, RequestInit, Response } from 'undici';
import { codeOf, InputError, messageOf } from './errors.js';

type Undici = Pick<typeof import('undici'), 'EnvHttpProxyAgent' | 'Pool' | 'getGlobalDispatcher'>;

/** As for curl, the name in lower case wins. */
const variable = (name: string) => (process.env[name.toLowerCase()] || process.env[name] || '').trim();

/** The address in a proxy variable, or '' if it is not set. A message never quotes it, since it may hold a password. */
function proxyIn(name: string): string {
  const given = variable(name);
  const address = !given || given.includes('://') ? given : `http://${given}`;
  if (!address || (/^https?:/i.test(address) && URL.canParse(address))) return address;
  throw new InputError(`${name} names no HTTP proxy. Set it to an address such as http://proxy:3128, or unset it.`);
}

const exemptions = () => variable('NO_PROXY').match(/[^,\s]+/g) ?? [];

/** A proxy would take these for its own machine. Servers such as Ollama print the unspecified address as theirs. */
const THIS_MACHINE = ['127.0.0.0/8', '::1/128', '0.0.0.0/32', '::/128'];

/** Whether a host is this machine, or is in a range of `NO_PROXY` such as `10.0.0.0/8`. Undici knows neither. */
export function isReachedDirectly({ hostname }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  if (!isIP(host)) return /(^|\.)localhost\.?$/.test(host);
  const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const direct = new BlockList();
  for (const range of [...THIS_MACHINE, ...exemptions()]) {
    const [, first = '', bits] = /^(.+)\/(\d+)$/.exec(range) ?? [];
    if (isIP(first) && Number(bits) <= (isIP(first) === 6 ? 128 : 32))
      direct.addSubnet(first, Number(bits), familyOf(first));
  }
  return direct.check(host, familyOf(host));
}

/** The options of undici's agent, or nothing if no proxy can apply. It throws if a variable names no usable proxy. */
export function proxiesFor(url: URL) {
  if (isReachedDirectly(url)) return undefined;
  const [httpProxy, httpsProxy] = [proxyIn('HTTP_PROXY'), proxyIn('HTTPS_PROXY')];
  // For curl and Python, `example.org` and `.example.org` each cover the domain and all under it. Undici needs both.
  const noProxy = exemptions().flatMap((entry) => [entry.replace(/^\./, ''), entry.replace(/^(?=\w)/, '.')]);
  return httpProxy || httpsProxy ? { httpProxy, httpsProxy, noProxy: noProxy.join(',') } : undefined;
}

/** It has no code and no cause, so that its words reach the user. The request has not left the proxy. */
const proxyFailure = (what: string) => new Error(`the proxy ${what}. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY`);

/** Makes the pool that opens tunnels. Undici's own would try without end at a proxy that hangs up. */
function tunnelsOf({ Pool }: Undici) {
  return (origin: URL, options: object): Dispatcher => {
    const pool = new Pool(origin, options);
    const open = pool.connect.bind(pool);
    const connect = (request: Dispatcher.ConnectOptions) =>
      open(request).catch((error) => {
        throw proxyFailure(`gave no answer (${codeOf(error) ?? messageOf(error)})`);
      });
    return Object.assign(pool, { connect });
  };
}

/** By their options, so that connections are kept and a change of the variables still takes effect. */
const agents = new Map<string, Dispatcher>();

function newAgent(undici: Undici, proxies: object): Dispatcher {
  // Undici 6 prints that this agent is experimental. It is stable since 7.4, and a user can do nothing about the line.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    // Plain HTTP is forwarded and not tunnelled, since many proxies open tunnels to port 443 alone.
    const options = { ...proxies, proxyTunnel: false, clientFactory: tunnelsOf(undici) };
    return new undici.EnvHttpProxyAgent(options);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** With no proxy it is the process's own dispatcher, which a program that uses Stoa as a library may have set. */
function dispatcherFor(undici: Undici, url: URL): Dispatcher {
  const proxies = proxiesFor(url);
  if (!proxies) return undici.getGlobalDispatcher();
  const key = JSON.stringify(proxies);
  const agent = agents.get(key) ?? newAgent(undici, proxies);
  agents.set(key, agent);
  return agent;
}

/**
 * `fetch`, through the proxy that the environment names. This machine is always reached directly.
 * Only `init.signal` limits the wait for a reply, where Node's `fetch` gives up after 300 s of silence.
 */
export async function httpFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  // It is loaded only now, since most runs reach no network.
  const undici = await import('undici');
  // The way is chosen for each request, since a redirect can lead to this machine or away from it.
  const dispatcher = undici.getGlobalDispatcher().compose(() => (request, handler) => {
    const patient = { ...request, headersTimeout: 0, bodyTimeout: 0 };
    return dispatcherFor(undici, new URL(String(request.origin))).dispatch(patient, handler);
  });
  try {
    return await undici.fetch(url, { ...init, dispatcher });
  } catch (error) {
    let root = error;
    while (root instanceof Error && root.cause instanceof Error) root = root.cause;
    if (root instanceof InputError) throw root;
    const status = /^Proxy .*\((\d{3})\)/.exec(messageOf(root))?.[1];
    throw status ? new TypeError('fetch failed', { cause: proxyFailure(`answered ${status}`) }) : error;
  }
}
