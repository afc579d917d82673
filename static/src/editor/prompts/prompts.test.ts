import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { expect, test } from "vitest";
import { completeNames } from "./completion";
import { type Scope, visibleNames } from "./names";
import { findTags } from "./tags";

const graph = {
  name: "sample",
  variables: [{ name: "topic" }],
  tasks: [
    { id: "市场" },
    { id: "task-1", depends_on: ["市场"], agent_id: "shared" },
    { id: "Last", depends_on: ["task-1"], agent_id: "shared", input_from: { prices: "市场" } },
    { id: "Apart" },
  ],
};

test.each<[Scope, string[]]>([
  [{ taskId: "Apart" }, ["topic"]],
  [{ taskId: "Last" }, ["topic", "prices", "task-1", "市场", "upstream_context"]],
  [{ agentId: "shared" }, ["topic", "市场"]],
  [{}, ["topic", "市场", "task-1", "Last", "Apart"]],
])("%j sees %j", (scope, names) => {
  expect(visibleNames(graph, scope).map(({ name }) => name)).toEqual(names);
});

test.each([
  ['{"a":{"b":{{ x }}}} {{"a": 1}} {#fff} {%}', ["{{ x }}"]],
  ["{% if a %}{# why #}{{ open\nprose", ["{% if a %}", "{# why #}", "{{ open"]],
  ["{% raw %}{{ x }}{% endraw %}", ["{% raw %}", "{% endraw %}"]],
])("the tags of %s", (text, tags) => {
  expect(findTags(text).map(({ from, to }) => text.slice(from, to))).toEqual(tags);
});

/** The text after choosing `label` at the caret, which ^ marks. */
function completed(marked: string, label: string, names = visibleNames(graph, { taskId: "Last" })) {
  let state = EditorState.create({ doc: marked.replace("^", "") });
  const caret = marked.indexOf("^");
  const result = completeNames(new CompletionContext(state, caret, false), () => names);
  const option = result?.options.find((each) => each.label === label);
  if (!result || typeof option?.apply !== "function") return null;
  function dispatch(change: TransactionSpec) {
    state = state.update(change).state;
  }
  option.apply({ dispatch } as EditorView, option, result.from, caret);
  return state.doc.toString();
}

test.each([
  ["Use {{^ now", "topic", "Use {{ topic }} now"],
  ["{{ ta^ }}", "task-1", '{{ tasks["task-1"] }}'],
  ['{{ tasks["^"] }}', "task-1", '{{ tasks["task-1"] }}'],
  ["{% if 市^ %}", "市场", "{% if 市场 %}"],
  ["to^", "topic", null],
  ["{{ topic }} to^", "topic", null],
  ["{{ topic | to^ }}", "topic", null],
  ['{{ "to^" }}', "topic", null],
])("%s completes to %s", (marked, label, expected) => {
  expect(completed(marked, label)).toBe(expected);
});

const stop = { properties: { city: {}, "zip code": {} } };
const TRIP = {
  name: "trip",
  tasks: [
    { id: "the-plan", output_schema: { properties: { stops: { type: "array", items: stop } } } },
    {
      id: "Visit",
      depends_on: ["the-plan"],
      for_each: 'tasks["the-plan"].stops',
      repeat: {},
      fallback: "Spare",
    },
    { id: "Spare" },
  ],
};

test.each<[Scope, string[]]>([
  [{ taskId: "Visit" }, ["item", "index", "previous", "the-plan"]],
  [{ taskId: "Visit", field: "for_each" }, ["the-plan"]],
  [{ taskId: "Visit", field: "repeat.until" }, ["result", "item", "index", "previous", "the-plan"]],
  [{ taskId: "Spare" }, ["error", "the-plan"]],
])("a run fills in names of its own for %j", (scope, names) => {
  expect(visibleNames(TRIP, scope).map(({ name }) => name)).toEqual(names);
});

test.each([
  ["{{^", "the-plan.stops", '{{ tasks["the-plan"].stops }}'],
  ['{{ tasks["the-plan"].stops[0].c^ }}', "city", '{{ tasks["the-plan"].stops[0].city }}'],
  ["{{ item.^ }}", "zip code", '{{ item["zip code"] }}'],
  ["{{ index.^ }}", "city", null],
])("%s completes the field %s", (marked, label, expected) => {
  expect(completed(marked, label, visibleNames(TRIP, { taskId: "Visit" }))).toBe(expected);
});
