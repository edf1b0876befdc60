const UNITS = [
  ['days', 86_400],
  ['h', 3600],
  ['min', 60],
] as const;

/** `40 s`, `12 min`, `3.5 h` */
export function duration(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each * 2) ?? ['s', 1];
  const count = seconds / size;
  return `${count < 10 && size > 60 ? count.toFixed(1) : Math.ceil(count)} ${unit}`;
}
