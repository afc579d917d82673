import { formatNumber } from "../ui/format";

/** "A, B, C and 4 more". */
export function someNames(names: readonly string[], most = 5) {
  const more = names.length > most ? ` and ${formatNumber(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + more;
}
