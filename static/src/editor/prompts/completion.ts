import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { type Name, spell } from "./names";
import { findTags } from "./tags";

/** Completes names inside a tag, spelling each as Jinja needs, and closes the tag if it is open. */
export function completeNames(
  { state, pos, explicit }: CompletionContext,
  names: () => Name[],
): CompletionResult | null {
  const text = state.doc.toString();
  const tag = findTags(text).find(({ from, to, closed }) => from + 2 <= pos && pos <= to - (closed ? 2 : 0));
  if (!tag || tag.comment) return null;
  const before = text.slice(tag.from, pos);
  const [whole, table, typed = ""] = before.match(/(tasks|inputs)\[["']([^"']*)$/) ??
    before.match(/()([\p{XID_Continue}-]*)$/u) ?? [""];
  const lead = before.slice(0, before.length - whole.length);
  const wantsName =
    !/[.|]\s*$|^\{%[-+]?\s*$|^\{%[-+]?\s*(?:for|set)\s+$/.test(lead) && lead.split(/["']/).length % 2 === 1;
  if (!wantsName || !(whole || explicit || /^\{\{\s*$/.test(lead))) return null;

  const rest = table ? (text.slice(pos, tag.to).match(/^[^"'}]*["']\]/)?.[0] ?? "") : "";
  const ending = !tag.closed && lead.startsWith("{{") ? " }}" : "";
  const options = names()
    .filter((each) => !table || each.table === table)
    .map(
      ({ name, table, detail }, rank): Completion => ({
        label: name,
        detail,
        boost: -Math.min(rank, 99),
        apply(view, _, __, to) {
          const from = pos - whole.length;
          const insert = `${lead === "{{" && ending ? " " : ""}${spell(name, table)}${ending}`;
          view.dispatch({
            changes: { from, to: to + rest.length, insert },
            selection: { anchor: from + insert.length },
            userEvent: "input.complete",
          });
        },
      }),
    );
  return { from: pos - typed.length, options };
}
