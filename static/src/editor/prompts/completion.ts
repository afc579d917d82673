import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { propertiesOf } from "../../graph/jsonSchema";
import { type Name, schemaAt, spell, spellField, TRAILING_PATH } from "./names";
import { findTags } from "./tags";

interface Offer {
  label: string;
  detail: string;
  spelling: string;
}

const fieldOffers = (schema: Name["schema"] = {}): Offer[] =>
  propertiesOf(schema).map(([label, { type }]) => ({
    label,
    detail: type === "array" ? "list" : "field",
    spelling: spellField(label),
  }));

/** Each name, then its fields. Choosing a name closes the tag, so its fields would otherwise go unseen. */
function nameOffers({ name, table, detail, schema }: Name, withFields: boolean): Offer[] {
  const spelling = spell(name, table);
  const fields = fieldOffers(withFields ? schema : undefined).map((field) => ({
    ...field,
    label: `${name}.${field.label}`,
    spelling: spelling + field.spelling,
  }));
  return [{ label: name, detail, spelling }, ...fields];
}

/** Completes names and fields inside a tag, spelling each as Jinja needs, and closes the tag if it is open. */
export function completeNames(
  { state, pos, explicit }: CompletionContext,
  names: () => Name[],
  expression = false,
): CompletionResult | null {
  const text = state.doc.toString();
  const tag = findTags(text, expression).find(
    ({ from, to, closed, bare }) => bare || (from + 2 <= pos && pos <= to - (closed ? 2 : 0)),
  );
  if (!tag || tag.comment) return null;
  const before = text.slice(tag.from, pos);
  const [whole, table, typed = ""] = before.match(/(tasks|inputs)\[["']([^"']*)$/) ??
    before.match(/()([\p{XID_Continue}-]*)$/u) ?? [""];
  const lead = before.slice(0, before.length - whole.length);
  if (lead.split(/["']/).length % 2 === 0) return null;
  const owner = lead.endsWith(".") && lead.slice(-400, -1).match(TRAILING_PATH)?.[0];
  const wantsName = !/[.|]\s*$|^\{%[-+]?\s*$|^\{%[-+]?\s*(?:for|set)\s+$/.test(lead);
  if (!owner && !(wantsName && (whole || explicit || /^\{\{\s*$/.test(lead)))) return null;

  const offers = owner
    ? fieldOffers(schemaAt(names(), owner))
    : names()
        .filter((each) => !table || each.table === table)
        .flatMap((each) => nameOffers(each, !table));
  const rest = table ? (text.slice(pos, tag.to).match(/^[^"'}]*["']\]/)?.[0] ?? "") : "";
  const ending = !tag.closed && lead.startsWith("{{") ? " }}" : "";
  const options = offers.map(
    ({ label, detail, spelling }, rank): Completion => ({
      label,
      detail,
      boost: -Math.min(rank, 99),
      apply(view, _, __, to) {
        // A field's spelling brings its own dot.
        const from = pos - whole.length - (owner ? 1 : 0);
        const insert = `${lead === "{{" && ending ? " " : ""}${spelling}${ending}`;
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
