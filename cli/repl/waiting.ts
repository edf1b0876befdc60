/** On a terminal, counts the seconds that `work` takes, and wipes them out at its end. */
export async function whileWaiting<T>(work: Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work;
  let seconds = 0;
  const timer = setInterval(() => process.stderr.write(`Working, ${++seconds} s\r`), 1000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    if (seconds > 0) process.stderr.clearLine(0);
  }
}
