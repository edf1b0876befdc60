import { z } from 'zod';
import { readData } from '../scenarios/document.js';
import { type SeedPost, seedPost } from '../scenarios/study-fields.js';

/** A list in YAML or JSON. */
export function readSeedPosts(path: string): SeedPost[] {
  return readData(path, z.array(seedPost).min(1));
}
