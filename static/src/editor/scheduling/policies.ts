import type { Schemas } from "../../api/types";

export type Policy = Schemas["Scenario"]["policy"];

export const POLICIES: Record<Policy, string> = {
  critical_path: "Critical path first",
  priority: "By priority",
  topological: "In the plan's order",
};

export const POLICY_HINTS: Record<Policy, string> = {
  critical_path:
    "After any task with a higher priority, the one with the longest way to go gets a free slot.",
  priority: "The task with the highest priority gets a free slot, and the plan's order breaks ties.",
  topological: "Free slots go out step by step through the plan. Priorities are ignored.",
};
