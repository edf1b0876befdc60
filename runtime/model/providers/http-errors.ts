import { codeOf, messageOf } from '../../errors.js';
import { withoutKeys } from '../guard.js';
import { ProviderError, type ProviderFault } from '../provider.js';

export interface Endpoint {
  apiKey: string;
  baseUrl?: string;
}

export const TIMEOUT_MS = 10 * 60_000;

const NO_MONEY =
  /credit balance|insufficient[_ ](quota|credits?|funds|balance)|spend[_ ]limit|usage limits?|billing_error|billing_hard_limit|exceeded your current quota|payment.required/i;
const NO_MODEL = /not a valid model|model_not_found|enable-auto-tool-choice|does not support tools/i;
/** The request never left this machine, so it cannot have been billed. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL|bad port)$|CERT|^ERR_SSL_WRONG/;
/** A proxy gave up waiting, and the model behind it may have finished. */
const TIMED_OUT = [504, 524];

function faultOf(status: number, text: string): ProviderFault {
  // First, since such an error quotes the agent's text, which may hold any of the words below.
  if (status === 403 && /moderation|guardrail|flagged/i.test(text)) return 'request';
  if (status === 402 || NO_MONEY.test(text)) return 'balance';
  if (status === 401 || status === 403 || /organization has been disabled/i.test(text)) return 'key';
  if (status === 404 || status === 405 || NO_MODEL.test(text)) return 'model';
  if (status === 429 || status === 529) return 'rate';
  return status >= 500 || status === 408 || status === 409 ? 'transient' : 'request';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const [milliseconds, after] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  const waits = [
    Number(milliseconds || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after ?? '') - Date.now(),
  ];
  return waits.find((wait) => wait >= 0);
}

/** Servers echo keys, and so do the errors of HTTP clients. Every message from either passes through here. */
function redacted(text: string, { apiKey }: Endpoint): string {
  // A body that is passed on as JSON holds the key in its escaped form.
  return withoutKeys(text.replaceAll(apiKey, '[key]').replaceAll(JSON.stringify(apiKey).slice(1, -1), '[key]'));
}

/** An error body with its HTTP status, whether that came in the header or inside a 200. */
export function statusError(status: number, body: unknown, endpoint: Endpoint, headers?: Headers): ProviderError {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const { error, message } = Object(body);
  const said = String(Object(error).message ?? message ?? text);
  return new ProviderError(faultOf(status, text), `${status} ${redacted(said, endpoint)}`, {
    retryAfterMs: retryAfterMs(headers),
    mayBeBilled: TIMED_OUT.includes(status),
  });
}

/** A 200 that holds an error, or anything else but a reply. */
export function errorInside(error: unknown, mayBeBilled: boolean, endpoint: Endpoint): ProviderError {
  const code = Number(Object(error).code);
  const body = error ?? 'the response held no reply. Check --base-url';
  const { fault, message } = statusError(code >= 400 ? code : 502, body, endpoint);
  return new ProviderError(fault, message, { mayBeBilled });
}

/** Whatever an SDK threw. Both give `status`, `headers` and `error` for a response, and a chain of causes otherwise. */
function sdkError(thrown: unknown, endpoint: Endpoint): ProviderError {
  if (thrown instanceof ProviderError) return thrown;
  const { status, headers, error } = Object(thrown);
  if (typeof status === 'number') return statusError(status, error ?? messageOf(thrown), endpoint, headers);
  let root = thrown;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  // The code where there is one: the message names the address, which a run folder must not keep.
  const cause = codeOf(root) ?? messageOf(root);
  return new ProviderError('transient', `no reply: ${redacted(cause, endpoint)}`, {
    mayBeBilled: !NEVER_SENT.test(cause),
  });
}

/** Runs a call to an SDK, so that nothing but a `ProviderError` comes out of it. */
export async function viaSdk<T>(endpoint: Endpoint, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    throw sdkError(thrown, endpoint);
  }
}
