import { useMemo } from "react";
import { connectionKey, connectionsOf, type Point, type Task } from "../../graph/document";
import { PITCH } from "../../graph/geometry";
import { layOut } from "../../graph/layout";
import { STATUSES } from "../../ui/StatusBadge";
import type { Part } from "../run";
import { assignmentOf, delegationOf, outcomeOf } from "./delegation";
import { usePartStatus } from "./PartCard";
import { nameOf } from "./place";

const CHIP = { width: 144, height: 42 };
const STEP = { x: 156, y: 62 };

/** The canvas's layout, turned to run down the page beside the transcript. */
function placed(nodes: Task[]) {
  const turned = layOut(nodes).map(({ id, position }): [string, Point] => [
    id,
    { x: ((position as Point).y / PITCH.y) * STEP.x, y: ((position as Point).x / PITCH.x) * STEP.y },
  ]);
  return new Map(turned);
}

function curve(from: Point, to: Point) {
  const [x1, y1, x2, y2] = [from.x + CHIP.width / 2, from.y + CHIP.height, to.x + CHIP.width / 2, to.y];
  const bend = y2 - (STEP.y - CHIP.height);
  return `M${x1} ${y1}V${bend}C${x1} ${y2} ${x2} ${bend} ${x2} ${y2}`;
}

function wordsOf(part: Part) {
  if (part.kind === "assignment") return [part.title, assignmentOf(part).member];
  if (part.kind === "question") return ["Question", "You"];
  return [part.kind === "plan" ? `Round ${part.details.round}` : nameOf(part), part.title];
}

export function DelegationGraph({ parts, onPick }: { parts: Part[]; onPick: (key: string) => void }) {
  const statusOf = usePartStatus();
  const shape = JSON.stringify(delegationOf(parts));
  const [points, connections] = useMemo(() => {
    const nodes: Task[] = JSON.parse(shape);
    return [placed(nodes), connectionsOf(nodes)] as const;
  }, [shape]);
  const at = (key: string) => points.get(key) as Point;
  const reach = (axis: keyof Point) => Math.max(0, ...[...points.values()].map((point) => point[axis]));
  const size = { width: reach("x") + CHIP.width, height: reach("y") + CHIP.height };
  return (
    <nav className="delegation" aria-label="Delegation">
      <div style={size}>
        <svg {...size} aria-hidden>
          {connections.map((link) => (
            <path key={connectionKey(link)} d={curve(at(link.source), at(link.target))} />
          ))}
        </svg>
        {parts
          .filter(({ key }) => points.has(key))
          .map((part) => {
            const outcome = outcomeOf(part);
            const status = outcome?.status ?? statusOf(part);
            const { icon: Icon, label } = STATUSES[status];
            const [what, who] = wordsOf(part);
            return (
              <button
                key={part.key}
                type="button"
                className="delegation-node"
                style={{ ...CHIP, left: at(part.key).x, top: at(part.key).y }}
                data-status={status}
                data-kind={part.kind}
                onClick={() => onPick(part.key)}
              >
                <Icon size={14} className={status === "running" ? "spin" : undefined} aria-hidden />
                <b className="truncate">{what}</b>
                <span className="truncate">
                  {who} · {outcome?.label ?? (status === "completed" ? "Done" : label)}
                </span>
              </button>
            );
          })}
      </div>
    </nav>
  );
}
