import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  CircleX,
  Clock,
  Hand,
  LoaderCircle,
  SkipForward,
} from "lucide-react";

/** Every status of a task or a run. */
export const STATUSES = {
  pending: { label: "Pending", icon: CircleDashed },
  queued: { label: "Queued", icon: Clock },
  running: { label: "Running", icon: LoaderCircle },
  waiting: { label: "Waiting", icon: Hand },
  paused: { label: "Paused", icon: CirclePause },
  completed: { label: "Completed", icon: CircleCheck },
  failed: { label: "Failed", icon: CircleX },
  blocked: { label: "Blocked", icon: Ban },
  skipped: { label: "Skipped", icon: SkipForward },
  cancelled: { label: "Cancelled", icon: CircleStop },
};

export type Status = keyof typeof STATUSES;

export function StatusBadge({ status, label }: { status: Status; label?: string }) {
  const { icon: Icon, label: word } = STATUSES[status];
  return (
    <span className="badge" data-status={status}>
      <Icon size={12} className={status === "running" ? "spin" : undefined} aria-hidden />
      {label ?? word}
    </span>
  );
}
