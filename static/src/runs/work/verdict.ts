/** "## Dissent", "**Dissent:** …" or "Dissent: …" at the start of a line, as judges are asked to write it. */
const DISSENT = /^(?:#{1,6} +)?[*_]{0,2}Dissent(?:[*_]{0,2} *:[*_]{0,2}|[*_]{0,2} *$)/im;

export function splitVerdict(verdict: string) {
  const found = DISSENT.exec(verdict);
  if (!found) return { conclusion: verdict, dissent: "" };
  return {
    conclusion: verdict.slice(0, found.index).trim(),
    dissent: verdict.slice(found.index + found[0].length).trim(),
  };
}
