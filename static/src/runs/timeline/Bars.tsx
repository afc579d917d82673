import { ChevronRight } from "lucide-react";
import type { Schemas } from "../../api/types";
import { formatDuration, plural } from "../../ui/format";
import { STATUSES } from "../../ui/StatusBadge";
import { useRunGraph } from "../page/runGraph";
import type { Span } from "./spans";
import type { Schedule } from "./useSchedule";

export type TimedStep = Schemas["TaskTimeline"]["steps"][number];

/** More marks than this would not be told apart on one bar. */
const MOST_MARKS = 60;

interface BarProps {
  kind: "work" | "queue" | "setback" | "question";
  from?: number;
  to?: number;
  total: number;
}

function Bar({ kind, from, to, total }: BarProps) {
  if (from === undefined || to === undefined || (kind === "queue" && to <= from)) return null;
  const style = { left: `${(100 * from) / total}%`, width: `${(100 * (to - from)) / total}%` };
  return <span className="timeline-bar" data-kind={kind} style={style} />;
}

interface TaskBarsProps {
  span: Span;
  schedule: Schedule;
  isOpen: boolean;
  onToggle(): void;
}

export function TaskBars({ span, schedule, isOpen, onToggle }: TaskBarsProps) {
  const { titleById, select, selectedId } = useRunGraph();
  const { task, ready, start, until, isCritical } = span;
  const { total, present } = schedule;
  const [title, holdups] = [titleById(task.id), schedule.holdups.get(task.id) ?? []];
  const setbacks = holdups.filter(({ isQuestion }) => !isQuestion).length;
  const queuedUntil = start ?? (task.status === "pending" ? present : undefined);
  const queued = ready === undefined || queuedUntil === undefined ? 0 : queuedUntil - ready;
  const { icon: Icon, label } = STATUSES[task.status];
  const took = start === undefined ? "" : formatDuration((until ?? start) - start);
  const story = [
    label,
    start !== undefined && `began at ${formatDuration(start)}, took ${took}`,
    queued >= 1 && `queued for ${formatDuration(queued)}`,
    setbacks && plural(setbacks, "failed attempt"),
    isCritical && "on the critical path",
  ]
    .filter(Boolean)
    .join(", ");
  return (
    <div
      className="timeline-line"
      data-status={task.status}
      data-critical={isCritical}
      data-selected={task.id === selectedId}
    >
      <button type="button" className="row" aria-expanded={isOpen} title={title} onClick={onToggle}>
        <ChevronRight size={12} className="muted" aria-hidden />
        <Icon size={12} className="timeline-status" aria-hidden />
        <span className="truncate">{title}</span>
      </button>
      <button
        type="button"
        className="timeline-track"
        aria-label={`${title}: ${story}`}
        title={story}
        onClick={() => select(task.id)}
      >
        <Bar kind="queue" from={ready} to={queuedUntil} total={total} />
        <Bar kind="work" from={start} to={until} total={total} />
        {holdups.slice(0, MOST_MARKS).map(({ isQuestion, start, end = until }) => (
          <Bar key={start} kind={isQuestion ? "question" : "setback"} from={start} to={end} total={total} />
        ))}
      </button>
      <span className="muted">{took || label}</span>
    </div>
  );
}

export function StepBars({ step, schedule }: { step: TimedStep; schedule: Schedule }) {
  const { select } = useRunGraph();
  const { clock, total, present } = schedule;
  const start = clock(step.started_at) ?? 0;
  const isGoing = step.status === "running" || step.status === "waiting";
  const end = Math.max(start, clock(step.finished_at) ?? (isGoing ? present : undefined) ?? start);
  const name = `${step.key}${step.attempt > 1 ? `, attempt ${step.attempt}` : ""}`;
  const story = `${name}: ${step.name ?? step.kind}, ${step.reused ? "not made again" : step.status}`;
  const wentWrong = step.status === "failed" || step.status === "interrupted";
  const kind = step.kind === "question" ? "question" : wentWrong ? "setback" : "work";
  return (
    <div className="timeline-line step" data-status={step.status}>
      <span className="truncate" title={story}>
        {name} <span className="muted">{step.name}</span>
      </span>
      <button
        type="button"
        className="timeline-track"
        aria-label={story}
        title={story}
        onClick={() => select(step.task_id, step.part)}
      >
        <Bar kind={kind} from={start} to={end} total={total} />
      </button>
      <span className="muted">{formatDuration(end - start)}</span>
    </div>
  );
}
