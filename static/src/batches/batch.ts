import type { Schemas } from "../api/types";

export type Batch = Schemas["BatchDetail"];
export type Variant = Batch["variants"][number];

export const newBatchPath = (graphId: string) => `/batches/?new=${graphId}`;

/** How many of a batch's runs have any of these statuses. */
export const countOf = (variants: Variant[], ...statuses: string[]) =>
  variants.flatMap(({ counts }) => statuses.map((status) => counts[status] ?? 0)).reduce((a, b) => a + b, 0);
