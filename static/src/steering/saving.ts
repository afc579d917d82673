import type { Schemas } from "../api/types";
import { describeCost } from "../cost/money";
import { formatDuration, plural } from "../ui/format";

const LIST = new Intl.ListFormat("en-GB");

/** "3 model calls: 1,200 tokens, $0.02 and 14 s of model time". */
export function describeSaving(saving: Schemas["Saving"]) {
  const { calls = 0, tokens = 0, seconds = 0, cost_usd = null, unpriced_calls = 0 } = saving;
  const amounts = [
    tokens > 0 && plural(tokens, "token"),
    cost_usd && describeCost({ cost_usd, unpriced_calls }),
    `${formatDuration(seconds * 1000)} of model time`,
  ];
  return `${plural(calls, "model call")}: ${LIST.format(amounts.filter((each) => typeof each === "string"))}`;
}
