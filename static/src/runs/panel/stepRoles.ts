/** What each step was for, read from its key: `turn-2`, `turn-2/fallback-1`, `turn-3/condense`, `turn-1/tool-2`. */

import type { Step } from "../run";

const TURN = /(?:^|\/)turn-(\d+)(?:\/fallback-\d+)?$/;
const CONDENSING = /(?:^|\/)condense(?:\/[12])*(?:\/fallback-\d+)?$/;
const FALLBACK = /\/fallback-\d+$/;

const OTHER_ROLES = {
  question: "Question",
  route: "Choosing an agent",
  recall: "Recalling",
  remember: "Remembering",
};

const turnOf = ({ key }: Step) => Number(TURN.exec(key)?.[1] ?? 0);

/** A turn follows an answer with no tool calls only if that answer could not be used. */
export function isRepair(step: Step, steps: Step[]) {
  const before = turnOf(step) > 1 && steps.findLast((other) => turnOf(other) === turnOf(step) - 1);
  return Boolean(before && !before.result?.tool_calls);
}

const isCondensing = ({ key }: Step) => CONDENSING.test(key);

export const lastCall = (steps: Step[]) => steps.findLast(turnOf) ?? steps.findLast(isCondensing);

const firstText = (values: unknown) => Object.values(values ?? {}).find((value) => typeof value === "string");

export function roleOf(step: Step, steps: Step[]) {
  const { kind, key, name, result } = step;
  if (kind === "tool") return `${name} ${firstText(result?.arguments)?.slice(0, 80) ?? ""}`;
  if (kind === "question" && result?.option) return `Question: ${result.option}`;
  if (kind !== "model") return OTHER_ROLES[kind];
  const role = isCondensing(step) ? "Condensing" : isRepair(step, steps) ? "Repair turn" : "Model call";
  return FALLBACK.test(key) ? `${role}, on the fallback ${name}` : role;
}

export const isNotable = (step: Step, steps: Step[]) =>
  !["route", "recall", "remember"].includes(step.kind) && roleOf(step, steps) !== "Model call";
