/** A model in the process, as a run keeps it: its name, and the start of its file's SHA-256. */
const PINNED = /^local\/(.+)@([0-9a-f]{12})$/;

/** Where a model's weights come from: a file of the user's, or a path on the hub. */
export type Weights = { name: string; sha256: string } & ({ path: string } | { hub: string });

/** All are instruction-tuned, under Apache 2.0 and quantised to Q4_K_M. The first is what `local` means. */
export const BUNDLED: [Weights, ...Weights[]] = [
  {
    name: 'qwen3-4b',
    hub: 'Qwen/Qwen3-4B-GGUF/resolve/bc640142c66e1fdd12af0bd68f40445458f3869b/Qwen3-4B-Q4_K_M.gguf',
    sha256: '7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5',
  },
  {
    name: 'smollm3-3b',
    hub: 'ggml-org/SmolLM3-3B-GGUF/resolve/4965cb60b150737b68a0408c36aeefb65078f894/SmolLM3-Q4_K_M.gguf',
    sha256: '8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e',
  },
  {
    name: 'smollm2-1.7b',
    hub: 'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF/resolve/2d4a76a30b4af41ecd395c35725ac11688d4cfe4/smollm2-1.7b-instruct-q4_k_m.gguf',
    sha256: 'decd2598bc2c8ed08c19adc3c8fdd461ee19ed5708679d1c54ef54a5a30d4f33',
  },
];

export function pinnedName({ name, sha256 }: Weights): string {
  return `local/${name}@${sha256.slice(0, 12)}`;
}

/** By the pinned name only, since a plugin's model may be called `local` too. */
export function isLocal(model: string): boolean {
  return PINNED.test(model);
}

export function shortHashOf(model: string): string {
  return PINNED.exec(model)?.[2] ?? '';
}
