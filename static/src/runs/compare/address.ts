import type { RunListing } from "../run";

export type Dated = Pick<RunListing, "id" | "created_at">;

/** The older run comes first, so that the page reads as what has changed. */
export function comparePath(runs: Dated[]) {
  const [before, after] = runs.toSorted((a, b) => a.created_at.localeCompare(b.created_at));
  return `/runs/${before?.id}/compare/${after?.id}/`;
}
