/** A cell as a CSV file of the same table would spell it. */
export function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00\.000Z$|(?:\.000)?Z$/, '');
  return Number.isNaN(cell) ? '' : String(cell ?? '');
}
