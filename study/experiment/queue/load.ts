// The way into this folder, whose other modules cannot even be loaded without the packages for Redis.

import { withOptional } from '../../../runtime/optional.js';

const PACKAGES = ['bullmq@6', 'ioredis@5'];

export const loadDispatch = () => withOptional(import('./dispatch.js'), 'A queue', PACKAGES);
export const loadWorker = () => withOptional(import('./worker.js'), 'A queue', PACKAGES);
