const NUMBERS = new Intl.NumberFormat("en");
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatNumber = (value: number) => NUMBERS.format(value);

/** Only all is 100%, and only none is 0%. */
export const formatPercent = (share: number) =>
  `${share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, Math.round(share * 1000) / 10)) : share * 100}%`;

export const formatDate = (time: string) => DATES.format(new Date(time));

export const plural = (count: number, noun: string) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatAgo(time: string, now = Date.now()) {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return RELATIVE.format(-minutes, "minute");
  if (minutes < 24 * 60) return RELATIVE.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 14 * 24 * 60) return RELATIVE.format(-Math.floor(minutes / (24 * 60)), "day");
  return formatDate(time);
}

export function formatDuration(milliseconds: number) {
  if (milliseconds < 999.5) return `${Math.max(0, Math.round(milliseconds))} ms`;
  if (milliseconds < 9950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}
