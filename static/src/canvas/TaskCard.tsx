import { Handle, type NodeProps, Position } from "@xyflow/react";
import { TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { outcomesOf } from "../graph/branches";
import { castOf } from "../graph/cast";
import { titleOf } from "../graph/document";
import { outputTop } from "../graph/geometry";
import { STATUSES } from "../ui/StatusBadge";
import type { TaskNode } from "./elements";
import { OriginTag } from "./OriginTag";
import { OutcomePorts } from "./OutcomePorts";
import { TaskMarks } from "./TaskMarks";
import { type TaskState, useTaskStates } from "./taskStates";
import { typeOf } from "./taskTypes";

const GIST_LENGTH = 120;

function StatusLine({ status, progress, blocked_by: chain = [] }: TaskState) {
  const { label, icon: Icon } = STATUSES[status];
  const detail = chain.length ? `${chain[0]} failed` : progress;
  return (
    <div className="task-status">
      <Icon size={13} className={status === "running" ? "spin" : undefined} aria-hidden />
      <b>{label}</b>
      {detail && <span className="truncate">{detail}</span>}
    </div>
  );
}

type TaskCardProps = NodeProps<TaskNode> & { tag?: ReactNode };

export const TaskCard = memo(function TaskCard({ data, isConnectable, tag }: TaskCardProps) {
  const { task, mark, change, problems, spareModels } = data;
  const outcomes = outcomesOf(task);
  const state = useTaskStates((states) => states.get(task.id));
  const { icon: Icon, byline, gist } = typeOf(task);
  // Routing or a hand-off chose it. A map's items can each have another.
  const worker = "agent_id" in task && !task.for_each && state?.agent_id?.split(" › ").at(-1);
  const taker = worker && worker !== castOf(task)[0] && worker;
  return (
    <div
      className="task-card"
      data-task-id={task.id}
      data-status={state?.status}
      data-in-cycle={mark === "cycle" || undefined}
      data-mark={mark}
      data-change={change}
      data-branches={outcomes.length || undefined}
    >
      <Icon className="task-icon" size={16} aria-hidden />
      <div className="task-title" dir="auto">
        {titleOf(task)}
      </div>
      <div className="task-byline truncate">
        {byline(task)}
        {taker && ` → ${taker}`}
      </div>
      {state ? (
        <StatusLine {...state} />
      ) : (
        <div className="task-gist truncate">{gist(task).slice(0, GIST_LENGTH)}</div>
      )}
      <TaskMarks task={task} spareModels={spareModels} />
      {state ? <OriginTag reused={state.reused} by_hand={state.by_hand} className="task-tag" /> : tag}
      {task.breakpoint && (
        <span
          className="task-breakpoint"
          role="img"
          aria-label="Breakpoint"
          title="A run pauses before this task"
        />
      )}
      {change && <span className="task-flag">{change}</span>}
      {problems && (
        <span className="task-flag task-problems" role="img" aria-label={problems} title={problems}>
          <TriangleAlert size={12} />
        </span>
      )}
      <Handle
        type="target"
        position={Position.Left}
        isConnectable={isConnectable}
        className="port"
        data-port="in"
      />
      <Handle
        type="source"
        position={Position.Right}
        isConnectable={isConnectable}
        className="port"
        style={outcomes.length ? { top: outputTop(task) } : undefined}
        data-port="out"
      />
      {outcomes.length > 0 && <OutcomePorts outcomes={outcomes} isConnectable={isConnectable} />}
    </div>
  );
});
