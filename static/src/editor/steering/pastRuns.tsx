import { useInfiniteQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import type { Task } from "../../graph/document";
import type { RunListing, TaskDetail } from "../../runs/run";
import { writtenForm } from "../../steering/ResultField";
import { Field, Select } from "../../ui/Field";
import { formatAgo } from "../../ui/format";

/** What the task gave in that run, if it completed there. */
export function usePastResult(runId: string | undefined, task: Task) {
  const query = new URLSearchParams({ id: task.id, limit: "0" });
  const { data } = useGet<TaskDetail>(`runs/${runId}/task/?${query}`, { enabled: Boolean(runId), gcTime: 0 });
  return data?.status === "completed" ? writtenForm(task, data) : undefined;
}

const describe = ({ id, created_at, version, status, rehearsal }: RunListing) =>
  [formatAgo(created_at), `version ${version}`, status, rehearsal && "rehearsal", id.slice(0, 8)]
    .filter(Boolean)
    .join(" · ");

interface RunPickerProps {
  graphId: string;
  label: string;
  /** The wording of the choice of no run, where there is that choice. */
  none?: string;
  value: string;
  onChange(id: string): void;
}

const OLDER = "older";

export function RunPicker({ graphId, label, none, value, onChange }: RunPickerProps) {
  const pages = useInfiniteQuery({
    queryKey: ["past runs", graphId],
    queryFn: ({ pageParam }) => api.get<Schemas["RunPage"]>(`runs/${pageParam}`),
    initialPageParam: `?graph=${graphId}`,
    getNextPageParam: ({ next }) => next && new URL(next).search,
    gcTime: 0,
  });
  const runs = pages.data?.pages.flatMap(({ results }) => results) ?? [];
  return (
    <Field label={label} error={pages.error?.message}>
      <Select
        value={value}
        onChange={({ target }) => (target.value === OLDER ? pages.fetchNextPage() : onChange(target.value))}
      >
        {none && <option value="">{none}</option>}
        {value && !runs.some(({ id }) => id === value) && <option value={value}>{value.slice(0, 8)}</option>}
        {runs.map((run) => (
          <option key={run.id} value={run.id}>
            {describe(run)}
          </option>
        ))}
        {pages.hasNextPage && <option value={OLDER}>List older runs…</option>}
      </Select>
    </Field>
  );
}
