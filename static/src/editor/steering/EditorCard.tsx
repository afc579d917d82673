import type { NodeProps } from "@xyflow/react";
import { CircleDashed, RefreshCw } from "lucide-react";
import { memo } from "react";
import type { TaskNode } from "../../canvas/elements";
import { OriginTag } from "../../canvas/OriginTag";
import { TaskCard } from "../../canvas/TaskCard";
import { useDoubt } from "./forecast";
import { usePins } from "./pins";

function Tag({ id }: { id: string }) {
  const isPinned = usePins(({ pins }) => pins.has(id));
  const doubt = useDoubt(id);
  if (isPinned) return <OriginTag by_hand="pinned" className="task-tag" />;
  if (!doubt) return null;
  const isStale = doubt.verdict === "stale";
  const Icon = isStale ? RefreshCw : CircleDashed;
  return (
    <span className="task-tag" data-tag={doubt.verdict} title={doubt.reason}>
      <Icon size={11} aria-hidden />
      <b>{isStale ? "Stale" : "May be stale"}</b>
      {isStale && <span className="truncate">{doubt.reason}</span>}
    </span>
  );
}

/** The tag listens for itself, so that a new forecast redraws no card. */
export const EditorCard = memo(function EditorCard(props: NodeProps<TaskNode>) {
  return <TaskCard {...props} tag={<Tag id={props.data.task.id} />} />;
});
