import { CassetteTape, Drama } from "lucide-react";
import { formatDuration, formatNumber } from "../ui/format";
import { StatusBadge } from "../ui/StatusBadge";
import { useNow } from "../ui/TimeAgo";
import type { Run, Usage } from "./run";

const REQUESTS = { "": undefined, pause: "Pausing…", cancel: "Cancelling…" };

export function RunStatusBadge({ run }: { run: Pick<Run, "status" | "request"> }) {
  return <StatusBadge status={run.status} label={REQUESTS[run.request]} />;
}

export function RehearsalBadge() {
  return (
    <span className="badge accent">
      <Drama size={12} aria-hidden />
      Rehearsal
    </span>
  );
}

type Kind = Pick<Run, "rehearsal" | "replay">;

export const kindOf = ({ rehearsal, replay }: Kind) => (replay ? "Replay" : rehearsal ? "Rehearsal" : "Run");

/** Marks a run that called no model. */
export function KindBadge({ run }: { run: Kind }) {
  if (!run.replay) return run.rehearsal && <RehearsalBadge />;
  return (
    <span className="badge accent">
      <CassetteTape size={12} aria-hidden />
      Replay
    </span>
  );
}

/** A provider that reports no usage leaves it unknown, which is not zero. */
export function describeUsage({ input_tokens, output_tokens }: Usage) {
  const count = (tokens: number | null) => (tokens === null ? "unknown" : formatNumber(tokens));
  if (input_tokens === null && output_tokens === null) return "unknown";
  return `${count(input_tokens)} in, ${count(output_tokens)} out`;
}

export function describeRunUsage({ usage, unmetered_calls }: Pick<Run, "usage" | "unmetered_calls">) {
  if (usage.input_tokens === null) return unmetered_calls ? "unknown" : "–";
  return unmetered_calls ? `at least ${describeUsage(usage)}` : describeUsage(usage);
}

interface Timed {
  status: string;
  started_at: string | null;
  finished_at: string | null;
}

/** How long something took, counting up while it runs. */
export function Elapsed({ of: { status, started_at, finished_at } }: { of: Timed }) {
  const running = status === "running";
  const now = useNow(running ? 1000 : null);
  if (!started_at) return "–";
  if (running) return formatDuration(now - Date.parse(started_at));
  return finished_at ? formatDuration(Date.parse(finished_at) - Date.parse(started_at)) : "–";
}
