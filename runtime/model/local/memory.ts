/**
 * Fits a local model to the machine: where its weights go, how long its context is, and how many sequences that has.
 * These choices change only speed and memory. What a prompt and its reply may hold is `--context`, on every machine.
 */
import { statSync } from 'node:fs';
import { totalmem } from 'node:os';
import type { GgufInsightsResourceRequirements, Llama, LlamaContext, LlamaModel } from 'node-llama-cpp';
import { InputError, messageOf, Pause } from '../../errors.js';
import { grouped } from '../../text.js';

export const MOST_SEQUENCES = 4;
/** Further sequences only add some speed, so they must stay within these shares of the machine's memory. */
const SHARES = { context: 1 / 8, withWeights: 1 / 2 };
const SIZE_STEP = 1024;
/** A context that grows loses what it has evaluated, so it is made longer than it must be. */
const HEADROOM = 1.25;

/** The machine's, or its container's if that is less. */
const physicalMemory = () => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

export const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;

/** The length of a context that holds `tokens`, with room to grow as far as `limit`. */
export function contextSizeFor(tokens: number, limit: number): number {
  return Math.min(limit, Math.ceil((tokens * HEADROOM) / SIZE_STEP) * SIZE_STEP);
}

/** Puts as many layers on the GPU as leave room there for one context of `fitContext`, and the rest on the CPU. */
export async function loadWeights(
  llama: Llama,
  modelPath: string,
  fitContext: { contextSize: number; embeddingContext?: boolean },
): Promise<LlamaModel> {
  if (llama.gpu) {
    // If the file is at fault and not the GPU, the CPU's attempt says so.
    const model = await llama.loadModel({ modelPath, gpuLayers: { fitContext } }).catch(() => undefined);
    if (model) return model;
  }
  const { size } = statSync(modelPath);
  if (size > physicalMemory()) {
    throw new InputError(
      `${modelPath}: the model takes ${gigabytes(size)}, and this machine has ${gigabytes(physicalMemory())} of memory. Choose a smaller one.`,
    );
  }
  // The CPU rearranges quantised weights. Were the file mapped too, the default model would take 4.4 GB and not 2.7.
  return llama.loadModel({ modelPath, gpuLayers: 0, useMmap: false });
}

/**
 * A context of `contextSize` tokens, with as many sequences as fit, up to `most`.
 * If not even one fits, the run pauses. An error would be taped as the reply, and the machine would shape the run.
 */
export async function openContext(model: LlamaModel, contextSize: number, most: number): Promise<LlamaContext> {
  const { llama, gpuLayers: modelGpuLayers, fileInsights } = model;
  // On a CPU, flash attention more than halved the speed of writing after a prompt of 3,000 tokens.
  const flashAttention = modelGpuLayers > 0 && 'auto';
  const isGpuInMainMemory = (await llama.getVramState()).unifiedSize > 0;
  const inMainMemory = ({ cpuRam, gpuVram }: GgufInsightsResourceRequirements) =>
    cpuRam + (isGpuInMainMemory ? gpuVram : 0);
  // This counts every model of the process, and the contexts of the others.
  const taken = inMainMemory(await llama.getLlamaMemoryUsage());
  const memory = physicalMemory();

  let cause = '';
  for (let sequences = most; sequences >= 1; sequences--) {
    const shape = { contextSize, sequences, flashAttention } as const;
    const own = inMainMemory(await fileInsights.estimateContextResourceRequirementsV2({ ...shape, modelGpuLayers }));
    if (sequences > 1 && (own > memory * SHARES.context || taken + own > memory * SHARES.withWeights)) continue;
    if (taken + own > memory) {
      cause = `it needs ${gigabytes(taken + own)} with the weights, and this machine has ${gigabytes(memory)}`;
      break;
    }
    try {
      // The library's own remedy for a failure is a shorter context.
      return await model.createContext({ ...shape, failedCreationRemedy: false });
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new Pause(
    'model',
    `There is no memory for a context of ${grouped(contextSize)} tokens (${cause}). Close other programs, or go on with more memory or a smaller model.`,
  );
}
