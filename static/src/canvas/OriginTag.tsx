import { HandHelping, type LucideIcon, PenLine, Pin, Recycle } from "lucide-react";
import type { TaskState } from "./taskStates";
import "./tags.css";

const ORIGINS: Record<string, [LucideIcon, string]> = {
  reused: [Recycle, "Reused"],
  pinned: [Pin, "Pinned"],
  given: [HandHelping, "Given"],
  corrected: [PenLine, "Corrected"],
};

interface OriginTagProps extends Pick<TaskState, "reused" | "by_hand"> {
  className?: "badge" | "task-tag";
}

/** Says so if a result is not the fresh work of its task. */
export function OriginTag({ reused, by_hand, className = "badge" }: OriginTagProps) {
  const origin = by_hand || (reused ? "reused" : "");
  if (!ORIGINS[origin]) return null;
  const [Icon, label] = ORIGINS[origin];
  return (
    <span className={className} data-tag={origin}>
      <Icon size={12} aria-hidden />
      <b>{label}</b>
    </span>
  );
}
