import type { Schemas } from "../api/types";
import { formatNumber, plural } from "../ui/format";

export type AlertRule = Schemas["AlertRuleReply"];
export type Delivery = Schemas["AlertDelivery"];
export type Condition = AlertRule["condition"];
export type Kind = Condition["kind"];

export const ALERTS = "alerts/";

interface Figure {
  name: string;
  label: string;
  usual: number;
}

/** What the form asks for each kind of rule. */
export const KINDS: Record<Kind, { label: string; hint: string; figures: Figure[] }> = {
  waiting_approval: {
    label: "An approval waits",
    hint: "Any question in the inbox counts.",
    figures: [{ name: "minutes", label: "After (minutes)", usual: 0 }],
  },
  error_rate: {
    label: "An agent's calls fail",
    hint: "Each attempt counts. It fires again only after the rate has fallen below half of this.",
    figures: [
      { name: "percent", label: "Failed (%)", usual: 25 },
      { name: "minutes", label: "Within (minutes)", usual: 15 },
      { name: "min_calls", label: "Of at least (calls)", usual: 5 },
    ],
  },
  slow_run: {
    label: "A run is unusually slow",
    hint: "Against the median working time of its graph, once that has completed 5 runs.",
    figures: [
      { name: "factor", label: "Times the usual", usual: 3 },
      { name: "min_seconds", label: "And at least (seconds)", usual: 30 },
    ],
  },
  budget_reached: {
    label: "A budget is reached",
    hint: "A run's tokens or dollars, or a batch's dollars.",
    figures: [{ name: "percent", label: "Used (%)", usual: 100 }],
  },
};

export function describeCondition(condition: Condition) {
  switch (condition.kind) {
    case "waiting_approval":
      return `An approval waits${condition.minutes ? ` for ${plural(condition.minutes, "minute")}` : ""}`;
    case "error_rate":
      return `${formatNumber(condition.percent)}% of ${condition.agent_id || "an agent"}'s calls fail within ${plural(condition.minutes, "minute")}`;
    case "slow_run":
      return `A run takes ${formatNumber(condition.factor)} times as long as usual`;
    case "budget_reached":
      return `${formatNumber(condition.percent)}% of a budget is used`;
  }
}

/** Made here, so that the server never has to send a secret out. */
export const newSecret = () =>
  `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
