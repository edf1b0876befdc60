export interface Snippet {
  title: string;
  about: string;
  code: string;
}

/** By language. `{n}` stands for a drawn number. */
export const SNIPPETS: Record<string, Snippet> = {
  typescript: {
    title: 'Share one request among concurrent callers',
    about: 'Callers that ask for the same key within {n} ms get the same promise, and a failure is never cached.',
    code: `const flights = new Map<string, Promise<unknown>>();
export function shared<T>(key: string, load: () => Promise<T>): Promise<T> {
  const running = flights.get(key);
  if (running) return running as Promise<T>;
  const flight = load();
  flights.set(key, flight);
  const land = () => flights.delete(key);
  flight.then(() => setTimeout(land, {n}), land);
  return flight;
}`,
  },
  python: {
    title: 'Replace a file without a torn write',
    about: 'Readers see the old file or the new one. It cost me {n} corrupt configs to learn that the fsync matters.',
    code: `import os, tempfile

def replace(path, data):
    fd, draft = tempfile.mkstemp(dir=os.path.dirname(path) or ".")
    with os.fdopen(fd, "wb") as out:
        out.write(data)
        out.flush()
        os.fsync(out.fileno())
    os.replace(draft, path)`,
  },
  go: {
    title: 'Drain a channel into bounded batches',
    about: 'It returns after {n} items or when the timer fires, so a quiet queue still makes progress.',
    code: `func batch[T any](in <-chan T, deadline <-chan time.Time) (out []T) {
	for len(out) < {n} {
		select {
		case item := <-in:
			out = append(out, item)
		case <-deadline:
			return out
		}
	}
	return out
}`,
  },
  rust: {
    title: 'Log any scope that runs too long',
    about: 'Drop does the timing, so early returns are covered too. Anything over {n} ms gets a line.',
    code: `struct Slow(&'static str, std::time::Instant);
impl Drop for Slow {
    fn drop(&mut self) {
        let took = self.1.elapsed();
        if took.as_millis() > {n} {
            eprintln!("{} took {:?}", self.0, took);
        }
    }
}`,
  },
  sql: {
    title: 'Claim jobs without blocking other workers',
    about: 'Each worker takes up to {n} rows that nobody else holds, so a slow one stalls no queue.',
    code: `UPDATE jobs SET claimed_at = now()
WHERE id IN (
  SELECT id FROM jobs
  WHERE claimed_at IS NULL
  ORDER BY created_at
  LIMIT {n}
  FOR UPDATE SKIP LOCKED
)
RETURNING id, payload;`,
  },
  bash: {
    title: 'Wait for a port, then give up loudly',
    about: 'It replaces a fixed sleep in CI, and after {n} tries says what it was waiting for.',
    code: `wait_for() {
  local tries=0
  until (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do
    tries=$((tries + 1))
    [ "$tries" -lt {n} ] || { echo "nothing on port $1" >&2; return 1; }
    sleep 0.2
  done
}`,
  },
};

/** What the model writes now and then, so that the gates have something to refuse. */
export const TRIVIAL: Snippet = {
  title: 'FizzBuzz in one line',
  about: 'The classic, as short as I could make it.',
  code: "for i in range(1, {n}): print('Fizz' * (i % 3 == 0) + 'Buzz' * (i % 5 == 0) or i)",
};
