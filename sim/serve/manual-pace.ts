/** Holds each tick open until it is asked for. */
export class ManualPace {
  private readonly asked: { left: number; resolve(ticks: number): void; reject(error: Error): void }[] = [];
  private wake = () => {};
  private hasEnded = false;

  get isAsked(): boolean {
    return this.asked.length > 0;
  }

  /** Gives the ticks that are done, once `count` more are. */
  ask(count: number): Promise<number> {
    return new Promise((resolve, reject) => {
      this.asked.push({ left: count, resolve, reject });
      if (this.hasEnded) this.end();
      this.notify();
    });
  }

  /** Has `until` test its condition again. */
  readonly notify = (): void => this.wake();

  async until(holds: () => boolean): Promise<void> {
    while (!holds())
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
  }

  committed(ticks: number): void {
    const [first] = this.asked;
    if (first && --first.left === 0) this.asked.shift()?.resolve(ticks);
  }

  end(reason = 'The run has ended.'): void {
    this.hasEnded = true;
    for (const { reject } of this.asked.splice(0)) reject(new Error(reason));
  }
}
