import { useGet } from "../../api/queries";
import { Select } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { formatNumber } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { Pager } from "../../ui/Pager";
import { STATUSES, type Status } from "../../ui/StatusBadge";
import { useRun } from "../live/liveRun";
import { Progress } from "../panel/Progress";
import { Facts } from "../panel/parts";
import type { TaskDetail } from "../run";
import { Result } from "./AnswerView";
import { PartRow } from "./PartCard";
import type { ViewProps } from "./place";
import { ITEMS_PER_PAGE } from "./useWork";

/** It can run to many megabytes, so it is fetched only when it is opened. */
function JoinedResult({ work: { id, trail } }: { work: TaskDetail }) {
  const place = new URLSearchParams({ id, part: trail.at(-1)?.key ?? "", limit: "0" });
  const whole = useGet<TaskDetail>(`runs/${useRun().id}/task/?${place}`, { gcTime: 0 });
  return <Loaded query={whole}>{(work) => <Result work={work} />}</Loaded>;
}

export function MapView({ work, definition, paging, onPage }: ViewProps) {
  const { parts, part_statuses: counts, part_count, item_count: total } = work;
  const started = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const statuses = [...new Set([...Object.keys(counts), paging.status])].filter(Boolean) as Status[];
  return (
    <>
      <Facts facts={[["For each", <code key="list">{definition.for_each}</code>]]} />
      {total > 0 && (
        <Progress
          noun="item"
          total={total}
          counts={{ ...counts, pending: (counts.pending ?? 0) + total - started }}
        />
      )}
      {!total && work.status === "completed" && <p className="muted">The list was empty.</p>}
      {total > 0 && work.status === "completed" && (
        <Fold title="All results, in order">
          <JoinedResult work={work} />
        </Fold>
      )}
      {total > 0 && (
        <div className="panel-section stack">
          <Select
            aria-label="Show items"
            value={paging.status}
            onChange={({ target }) => onPage({ offset: 0, status: target.value })}
          >
            <option value="">Every item that has started</option>
            {statuses.map((status) => (
              <option key={status} value={status}>
                {STATUSES[status].label}
              </option>
            ))}
          </Select>
          <Pager
            offset={paging.offset}
            size={ITEMS_PER_PAGE}
            count={part_count}
            onChange={(offset) => onPage({ ...paging, offset })}
          />
          <ol className="part-rows plain-list" aria-label="Items">
            {parts
              .filter(({ kind }) => kind === "item")
              .map((part) => (
                <PartRow
                  key={part.key}
                  part={part}
                  label={
                    <>
                      <span className="muted">{formatNumber(Number(part.details.index) + 1)}.</span>{" "}
                      {part.title}
                    </>
                  }
                />
              ))}
          </ol>
          {!part_count && <p className="muted">No item has that status now.</p>}
        </div>
      )}
    </>
  );
}
