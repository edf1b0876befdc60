import { clip, oneLine } from '../text.js';
import { callsOf, type ModelRequest, type Reply, textOf } from './request.js';

/** Each way in which a reply can be of no use, with what a person can do about it. */
export const FLAWS = {
  rejected: { what: 'were rejected', remedy: 'Mend the server, or change the setting that it names with --with.' },
  refused: { what: 'were withheld', remedy: 'Choose another model with --model, or change what the agents are shown.' },
  thinking: {
    what: 'spent all of maxTokens on thinking',
    remedy: `Allow more with --with 'maxTokens: 16000', or ask for less with --with 'effort: low'.`,
  },
  cut: { what: 'were cut off', remedy: `Allow more with --with 'maxTokens: 16000', or raise the server's context.` },
  written: {
    what: 'held tool calls written as text',
    remedy: `Turn on the server's tool parser, or use --with 'calling: json'.`,
  },
  garbled: {
    what: 'were not the JSON that was asked for',
    remedy: `The server must obey response_format. If it cannot, use --with 'calling: tools'.`,
  },
  unfit: {
    what: 'were not in the form that was asked for',
    remedy: `Have the form enforced with --with 'calling: json', or choose a stronger model with --model.`,
  },
  truncated: {
    what: 'answered a prompt that the server had shortened',
    remedy: "Raise the server's context to 16,384 tokens or more (Ollama: OLLAMA_CONTEXT_LENGTH).",
  },
};

export interface Flaw {
  kind: keyof typeof FLAWS;
  /** The server's or the model's own words. */
  said: string;
}

/** The markers of chat templates, a JSON call, or a call as code. */
function writesCall(text: string, { prefix }: ModelRequest): boolean {
  if (prefix.tools.length === 0) return false;
  const names = prefix.tools.map(({ name }) => name).join('|');
  const forms = String.raw`<\|?tool[_▁]call|\[TOOL_CALLS\]|["'](?:name|tool|function)["']\s*:\s*["'](?:${names})["']|<(?:function=|invoke name=")(?:${names})|\b(?:${names})(?:\((?:\w+\s*[=:]|\{)|\s*\{\s*")`;
  return new RegExp(forms).test(text);
}

function kindOf(request: ModelRequest, { content, stop }: Reply, text: string): Flaw['kind'] | undefined {
  const { needs, prefix } = request;
  const calls = callsOf(content);
  if (stop === 'cut') return text || calls.length > 0 ? 'cut' : 'thinking';
  if (stop === 'done') return needs ? 'unfit' : undefined;
  if (stop !== 'end') return stop;
  if (typeof needs === 'object')
    return text && calls.length === 0 && new RegExp(needs.text, 'iu').test(text) ? undefined : 'unfit';
  if (calls.length > 0) {
    const isSound = calls.some(
      ({ name, malformed }) => !malformed && prefix.tools.some((tool) => tool.name === name.toLowerCase()),
    );
    return isSound ? undefined : 'unfit';
  }
  if (!request.schema && writesCall(text, request)) return 'written';
  return needs || !text ? 'unfit' : undefined;
}

/** What is wrong with a reply, as far as its form shows. */
export function flawOf(request: ModelRequest, reply: Reply): Flaw | undefined {
  const text = textOf(reply.content).trim();
  const kind = kindOf(request, reply, text);
  if (!kind) return undefined;
  const calls = callsOf(reply.content).map(({ name }) => `${name}(...)`);
  return { kind, said: reply.error ?? clip(oneLine([text, ...calls].join(' ')), 200) };
}
