import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { StatusBadge } from "../../ui/StatusBadge";
import { RichText } from "../../ui/Value";
import { useRun } from "../live/liveRun";
import { useRunGraph } from "../page/runGraph";
import { StreamedText } from "../panel/ModelStep";
import type { Part } from "../run";
import { nameOf } from "./place";

/** A run that was cancelled or has crashed leaves parts that only say they are under way. */
export function usePartStatus() {
  const { status: run } = useRun();
  return ({ status }: Pick<Part, "status">) => {
    if (!["pending", "running", "waiting"].includes(status)) return status;
    if (run === "cancelled" || run === "failed") return "cancelled";
    return status === "running" && run !== "running" ? "pending" : status;
  };
}

function PartBadge({ part }: { part: Pick<Part, "status"> }) {
  return <StatusBadge status={usePartStatus()(part)} />;
}

interface PartTextProps {
  part: Part;
  /** Said in place of a stream that nobody could read, such as a decision's JSON. */
  meanwhile?: string;
}

/** What a part has said so far, or why it says nothing. */
export function PartText({ part, meanwhile }: PartTextProps) {
  const { summary, error, reason, progress, blocked_by, last_step: step } = part;
  const status = usePartStatus()(part);
  if (status === "completed") return <RichText text={summary} />;
  if (status === "failed")
    return <Notice tone="warning">{[error, reason].filter(Boolean).join("\n")}</Notice>;
  if (status === "running" && step?.kind === "model" && !meanwhile)
    return <StreamedText key={step.id} step={step} />;
  const words = {
    running:
      step?.kind === "tool" ? `Using ${step.name}…` : (meanwhile ?? (progress || "Waiting for the model…")),
    waiting: "Waits for your answer.",
    pending: part.started_at ? "Goes on when the run does." : "Not started yet.",
    cancelled: "Stopped before it finished.",
    blocked: reason || `Blocked because ${blocked_by[0]} failed.`,
    skipped: reason,
  };
  return <p className="muted">{words[status]}</p>;
}

interface PartCardProps {
  part: Part;
  heading?: ReactNode;
  /** Stands in for the status, which a completed part does not show. */
  badge?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function PartCard({ part, heading, badge, className = "", children }: PartCardProps) {
  const { select } = useRunGraph();
  const name = nameOf(part);
  return (
    <article className={`part-card stack ${className}`} aria-label={name} data-part={part.key} tabIndex={-1}>
      <div className="row">
        <div className="part-name row grow">{heading ?? name}</div>
        {badge || (part.status !== "completed" && <PartBadge part={part} />)}
        <IconButton
          icon={ChevronRight}
          size="small"
          label={`Open ${name}`}
          onClick={() => select(part.id, part.key)}
        />
      </div>
      {children ?? <PartText part={part} />}
    </article>
  );
}

const SEAT_COLOURS = 6;

/** An agent, in the colour of its seat. One with no seat presides. */
export function Speaker({ name, seat = -1, note }: { name: string; seat?: number; note?: string }) {
  return (
    <>
      <span className="avatar" data-seat={seat < 0 ? undefined : seat % SEAT_COLOURS} aria-hidden>
        {[...name][0]}
      </span>
      <span className="truncate">{name}</span>
      {note && <span className="part-note muted small truncate">{note}</span>}
    </>
  );
}

export function PartRow({ part, label }: { part: Part; label: ReactNode }) {
  const { select } = useRunGraph();
  const gist = part.error || part.summary || part.reason || part.progress;
  return (
    <li>
      <button type="button" className="part-row" onClick={() => select(part.id, part.key)}>
        <span className="truncate">{label}</span>
        <PartBadge part={part} />
        {gist && <span className="muted small truncate">{gist.slice(0, 300)}</span>}
      </button>
    </li>
  );
}
