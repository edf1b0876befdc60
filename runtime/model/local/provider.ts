import { randomInt, randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import type { LlamaContext, LlamaModel, Token } from 'node-llama-cpp';
import { InputError, messageOf } from '../../errors.js';
import { once } from '../../memo.js';
import { counted, grouped } from '../../text.js';
import { type Completion, type Provider, ProviderError } from '../provider.js';
import type { ModelRequest, ModelSettings } from '../request.js';
import { grammarFor } from './grammar.js';
import { loadLibrary } from './library.js';
import { Sequences } from './sequences.js';
import { templateOf } from './template.js';
import { fileOf, type Hooks } from './weights.js';

const DEFAULT_CONTEXT = 8192;
/** Each takes the memory of a whole context: 1.2 GB for the default model. */
const MOST_SEQUENCES = 4;

const SAMPLING = {
  topK: 40,
  topP: 0.95,
  // A small model falls into loops. JSON's own punctuation breaks a run, so keys and ids can still repeat.
  dryRepeatPenalty: { strength: 0.8, allowedLength: 4, lastTokens: 256 },
};

type Embed = NonNullable<Provider['embed']>;

export interface LocalOptions extends Hooks {
  concurrency: number;
  /** Tokens that one session may hold. */
  context?: number;
}

/** Prebuilt binaries only: with a GPU if one works, and otherwise on the CPU. */
const backend = once(async () => {
  const library = await loadLibrary();
  const llama = await library.getLlama({ build: 'never', logLevel: library.LlamaLogLevel.disabled });
  // The library takes four threads at least. On two cores that made generation a hundred times slower.
  llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
  return { library, llama };
});

async function contextFor(model: LlamaModel, contextSize: number, sequences: number): Promise<LlamaContext> {
  try {
    // On a CPU, flash attention more than halved the speed of writing after a prompt of 3,000 tokens.
    const flashAttention = model.gpuLayers > 0 && 'auto';
    return await model.createContext({ contextSize, sequences, flashAttention, failedCreationRemedy: false });
  } catch (error) {
    if (sequences === 1) throw error;
    return contextFor(model, contextSize, sequences >> 1);
  }
}

async function load(path: string, served: string, options: LocalOptions): Promise<Provider['complete']> {
  const { library, llama } = await backend();
  const model = await llama.loadModel({ modelPath: path });
  const { trainContextSize: most } = model;
  const { context: size = Math.min(DEFAULT_CONTEXT, most), concurrency } = options;
  if (size > most) throw new InputError(`--context: this model holds at most ${grouped(most)} tokens. Give no more.`);
  const context = await contextFor(model, size, Math.min(MOST_SEQUENCES, concurrency));
  const [sequences, render] = [new Sequences(context, randomUUID()), templateOf(library, model)];
  const device = llama.gpu && model.gpuLayers > 0 ? `the GPU (${llama.gpu})` : 'the CPU';
  options.onNotice?.(
    `The model runs on ${device}, ${counted(context.totalSequences, 'session')} at once, each of up to ${grouped(size)} tokens.`,
  );

  return async (request: ModelRequest): Promise<Completion> => {
    const { tokens, shared } = render(request);
    const { maxTokens, temperature = 0.7 } = request.settings;
    // Past the end of its context, the library would silently forget the start.
    const room = size - tokens.length - 1;
    if (room < 1) {
      const remedy = size < most ? 'Raise --context' : 'Lower "rounds", or choose a model that holds more';
      throw new ProviderError(
        'request',
        `The prompt has ${grouped(tokens.length)} tokens, and the context ${grouped(size)}. ${remedy}.`,
      );
    }
    const grammar = request.schema && (await grammarFor(llama, request.schema));
    return sequences.use(tokens, shared, async (sequence, meterBefore) => {
      const primed = sequence.tokenMeter.usedInputTokens - meterBefore;
      const rest = tokens.slice(sequence.nextTokenIndex);
      const grammarEvaluationState = grammar && new library.LlamaGrammarEvaluationState({ model, grammar });
      const written: Token[] = [];
      let stop: 'end' | 'cut' = 'end';
      const sampling = { ...SAMPLING, temperature, seed: randomInt(2 ** 31), grammarEvaluationState };
      for await (const token of sequence.evaluate(rest, sampling)) {
        written.push(token);
        if (written.length < Math.min(maxTokens, room)) continue;
        stop = 'cut';
        break;
      }
      const input = Math.min(tokens.length, primed + rest.length);
      return {
        reply: { stop, content: [{ type: 'text', text: model.detokenize(written) }] },
        usage: { input, cacheRead: tokens.length - input, output: written.length },
        served,
      };
    });
  };
}

async function loadEmbedder(path: string, served: string): Promise<Embed> {
  const model = await (await backend()).llama.loadModel({ modelPath: path });
  const contextSize = Math.min(512, model.trainContextSize);
  const context = await model.createEmbeddingContext({ contextSize, batchSize: contextSize });
  return async (text) => {
    // There must be room for the marks at its start and end.
    const tokens = model.tokenize(text).slice(0, contextSize - 4);
    return {
      vector: (await context.getEmbeddingFor(tokens)).vector,
      usage: { input: tokens.length, output: 0 },
      served,
    };
  };
}

/** A model stays loaded for as long as the process lives, so the runs of an experiment share it. */
const loaded = new Map<string, Provider['complete'] | Embed>();

export function checkLocal({ calling, thinking, effort, embeds }: ModelSettings): string | undefined {
  if (!calling && !embeds)
    return 'a local model always has "calling: json". For its own tool calls, serve it with llama-server.';
  if (thinking === 'adaptive' || effort)
    return 'a local model answers without thinking. Remove "thinking" and "effort".';
  return undefined;
}

/** Runs these pinned models in the process. */
export async function connectLocal(
  models: Pick<ModelSettings, 'model' | 'embeds'>[],
  options: LocalOptions,
): Promise<Provider> {
  const [completers, embedders] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const { model, embeds } of models) {
    const ready = embeds ? embedders : completers;
    if (ready.has(model)) continue;
    await loadLibrary();
    const { path, served } = await fileOf(model, options);
    const key = `${served} ${embeds} ${options.context} ${Math.min(MOST_SEQUENCES, options.concurrency)}`;
    try {
      if (!loaded.has(key)) loaded.set(key, await (embeds ? loadEmbedder : load)(path, served, options));
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `${path}: the model did not load (${messageOf(error)}). It must be a GGUF file that fits in memory with its --context.`,
      );
    }
    ready.set(model, loaded.get(key));
  }
  return {
    complete: (request, call) => (completers.get(request.settings.model) as Provider['complete'])(request, call),
    embed: (text, model) => (embedders.get(model) as Embed)(text, model),
  };
}
