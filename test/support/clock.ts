import { onTestFinished, vi } from 'vitest';

/** Gives a function that moves the wall clock on by some minutes, for the gateway and the strict server alike. */
export function wallClock() {
  const now = Date.now;
  let ahead = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() + ahead);
  onTestFinished(() => spy.mockRestore());
  return (minutes: number) => {
    ahead += minutes * 60_000;
  };
}
