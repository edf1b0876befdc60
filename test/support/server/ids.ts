import { hash, randomUUID } from 'node:crypto';

export const randomId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export const digest = (...parts: unknown[]) => hash('sha1', JSON.stringify(parts), 'base64');
