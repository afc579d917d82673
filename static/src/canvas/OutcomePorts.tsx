import { Handle, Position } from "@xyflow/react";
import { portTop } from "../graph/geometry";

/** A choice may hold any character, and React Flow puts handle ids into selectors, so they are numbers. */
export const outcomeHandle = (row: number) => `outcome-${row}`;

export const outcomeAt = (outcomes: readonly string[], handleId: string | null | undefined) =>
  outcomes.find((_, row) => outcomeHandle(row) === handleId);

/** A port for each outcome. The card's plain output takes the row after them. */
export function OutcomePorts({ outcomes, isConnectable }: { outcomes: string[]; isConnectable: boolean }) {
  return (
    <>
      <div className="task-outcomes">
        {outcomes.map((outcome, row) => (
          <span key={outcomeHandle(row)} className="truncate" title={outcome} dir="auto">
            {outcome}
          </span>
        ))}
        <i title="Whatever the outcome">always</i>
      </div>
      {outcomes.map((outcome, row) => (
        <Handle
          key={outcomeHandle(row)}
          id={outcomeHandle(row)}
          type="source"
          position={Position.Right}
          isConnectable={isConnectable}
          className="port"
          style={{ top: portTop(row) }}
          data-port="outcome"
          data-outcome={outcome}
        />
      ))}
    </>
  );
}
