import type { ChangeEvent } from "react";
import { useGet } from "../../api/queries";
import { setAddress, useAddress } from "../../app/address";
import { type GraphListing, titleOfGraph } from "../../home/graphs";
import { Button } from "../../ui/Button";
import { Input, SearchInput, Select } from "../../ui/Field";
import { STATUSES } from "../../ui/StatusBadge";
import type { Run } from "../run";

const RUN_STATUSES: Run["status"][] = [
  "queued",
  "running",
  "paused",
  "waiting",
  "completed",
  "failed",
  "cancelled",
];

const KINDS = new Map<string | null, string[][]>([
  ["real", [["rehearsal", "false"]]],
  [
    "rehearsal",
    [
      ["rehearsal", "true"],
      ["replay", "false"],
    ],
  ],
  ["replay", [["replay", "true"]]],
]);

/** Midnight in the reader's own time zone, or "" for something that is not a day. */
function midnight(day: string | null, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toJSON() ?? "";
}

/** The filters and the page live in the address, so that a list can be bookmarked and returned to. */
export function useHistoryAddress() {
  const address = useAddress();
  const wanted = [
    ...["search", "graph", "status", "cursor"].map((name) => [name, address.get(name) ?? ""]),
    ...(KINDS.get(address.get("kind")) ?? []),
    ["created_after", midnight(address.get("from"))],
    ["created_before", midnight(address.get("to"), 1)],
  ];
  function change(changes: Record<string, string>, replace: boolean) {
    const entries = Object.entries({ ...Object.fromEntries(address), cursor: "", ...changes });
    setAddress(
      entries.filter(([, value]) => value),
      { replace },
    );
  }
  return {
    address,
    query: new URLSearchParams(wanted.filter(([, value]) => value)),
    filter: (name: string, value: string) => change({ [name]: value }, true),
    turnTo: (pageUrl: string) => change({ cursor: new URL(pageUrl).searchParams.get("cursor") ?? "" }, false),
    clear: () => setAddress({}),
  };
}

export function Filters() {
  const { address, filter, clear } = useHistoryAddress();
  const graphs = useGet<GraphListing[]>("graphs/").data ?? [];
  const chosenGraph = address.get("graph");
  const bind = (name: string) => ({
    value: address.get(name) ?? "",
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => filter(name, event.target.value),
  });
  return (
    <div className="history-filters row wrap">
      <SearchInput label="Search runs" placeholder="Search inputs, results and errors" {...bind("search")} />
      <Select aria-label="Graph" {...bind("graph")}>
        <option value="">All graphs</option>
        {chosenGraph && !graphs.some(({ id }) => id === chosenGraph) && (
          <option value={chosenGraph}>One graph</option>
        )}
        {graphs.map((graph) => (
          <option key={graph.id} value={graph.id}>
            {titleOfGraph(graph)}
          </option>
        ))}
      </Select>
      <Select aria-label="Status" {...bind("status")}>
        <option value="">Any status</option>
        {RUN_STATUSES.map((status) => (
          <option key={status} value={status}>
            {STATUSES[status].label}
          </option>
        ))}
      </Select>
      <Select aria-label="Kind" {...bind("kind")}>
        <option value="">Any kind</option>
        <option value="real">Real runs</option>
        <option value="rehearsal">Rehearsals</option>
        <option value="replay">Replays</option>
      </Select>
      <div className="history-days row">
        <Input type="date" aria-label="From" {...bind("from")} />
        <span className="muted">to</span>
        <Input type="date" aria-label="To" {...bind("to")} />
      </div>
      {address.size > 0 && (
        <Button variant="ghost" onClick={clear}>
          Clear
        </Button>
      )}
    </div>
  );
}
