import { describeCost, formatDollars } from "../../cost/money";
import { formatDuration, formatNumber } from "../../ui/format";
import type { RunListing } from "../run";

export type Measured = Pick<
  RunListing,
  "started_at" | "finished_at" | "usage" | "cost_usd" | "unpriced_calls"
>;

interface Figure {
  name: string;
  /** Null where it is not wholly known, and so cannot be subtracted. */
  amount(work: Measured): number | null;
  format(amount: number): string;
  describe?(work: Measured): string;
}

export const FIGURES: Figure[] = [
  {
    name: "Time",
    amount: ({ started_at, finished_at }) =>
      started_at && finished_at ? Date.parse(finished_at) - Date.parse(started_at) : null,
    format: formatDuration,
  },
  {
    name: "Tokens",
    amount: ({ usage, unpriced_calls }) =>
      usage.input_tokens === null && unpriced_calls
        ? null
        : (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0),
    format: formatNumber,
  },
  {
    name: "Cost",
    amount: ({ cost_usd, unpriced_calls }) => (unpriced_calls ? null : cost_usd),
    format: formatDollars,
    describe: describeCost,
  },
];

export function valueOn({ amount, format, describe }: Figure, work: Measured | null) {
  const value = work && amount(work);
  return (work && describe?.(work)) ?? (value === null ? "–" : format(value));
}

export function changeIn({ amount, format }: Figure, before: Measured, after: Measured) {
  const [was, is] = [amount(before), amount(after)];
  if (was === null || is === null) return "";
  if (was === is) return "the same";
  const percent = was ? ` (${formatNumber(Math.round((100 * Math.abs(is - was)) / was))}%)` : "";
  return `${is > was ? "+" : "−"}${format(Math.abs(is - was))}${percent}`;
}
