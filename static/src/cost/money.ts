const DOLLARS = { style: "currency", currency: "USD" } as const;
const CENTS = new Intl.NumberFormat("en", DOLLARS);
const SMALL = new Intl.NumberFormat("en", { ...DOLLARS, maximumSignificantDigits: 3 });

export interface Costed {
  cost_usd: number | null;
  unpriced_calls: number;
}

/** Cents, or three significant digits where cents would hide the amount. */
export function formatDollars(amount: number) {
  const precise = SMALL.format(amount);
  return amount < 1 && precise.length > "$0.00".length ? precise : CENTS.format(amount);
}

/** An unknown cost is never shown as zero, and a sum that lacks some calls says so. */
export function describeCost({ cost_usd, unpriced_calls }: Costed) {
  if (cost_usd === null) return unpriced_calls ? "unknown" : "–"; // No call was made, as when all were reused.
  return `${unpriced_calls ? "at least " : ""}${formatDollars(cost_usd)}`;
}

/** The amount typed, with or without its sign. "1,500" is thousands, and "1,5" a decimal comma. */
export function parseDollars(text: string) {
  const bare = text.replace(/[\s$]/g, "");
  if (!bare) return undefined;
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const digits = grouped ? bare.replaceAll(",", "") : bare.replace(",", ".");
  if (!/^(\d+\.?\d*|\.\d+)$/.test(digits))
    throw new Error(`“${text}” is not an amount of dollars, such as 2.50.`);
  return Number(digits);
}
