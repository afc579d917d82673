import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useRunState } from "../runs/live/liveRun";
import { useRunGraph } from "../runs/page/runGraph";
import { Section, TaskLink } from "../runs/panel/parts";
import { isActive } from "../runs/run";
import { Fold } from "../ui/Fold";
import { Pager } from "../ui/Pager";
import { MemoryText } from "./MemoryText";

const PAGE_SIZE = 10;
const POLL_MILLISECONDS = 1500;

/** The latest version of every entry or, given a name, that entry's versions. */
function Entries({ name = "" }: { name?: string }) {
  const id = useRunState(({ run }) => run.id);
  const status = useRunState(({ run }) => run.status);
  const [offset, setOffset] = useState(0);
  const path = `runs/${id}/board/?${new URLSearchParams({ name, offset: `${offset}`, limit: `${PAGE_SIZE}` })}`;
  const { data } = useQuery({
    queryKey: [path, status],
    queryFn: ({ signal }) => api.get<Schemas["BoardPage"]>(path, { signal }),
    refetchInterval: isActive({ status }) && POLL_MILLISECONDS,
    placeholderData: keepPreviousData,
  });
  if (!data?.count) return data && <p className="muted">No agent has written on it.</p>;
  return (
    <>
      {data.entries.map((entry) => (
        <div key={name ? entry.version : entry.name} className="stack memory">
          {!name && <b className="truncate">{entry.name}</b>}
          <MemoryText text={entry.text} />
          <p className="small muted">
            Version {entry.version}, by {entry.agent_id && `${entry.agent_id} in `}
            <TaskLink id={entry.task_id} />
          </p>
          {!name && entry.version > 1 && (
            <Fold title="Every version">
              <Entries name={entry.name} />
            </Fold>
          )}
        </div>
      ))}
      <Pager offset={offset} size={PAGE_SIZE} count={data.count} onChange={setOffset} />
    </>
  );
}

export function Board() {
  const { document } = useRunGraph();
  const isUsed = useMemo(() => JSON.stringify(document).includes('"board_write"'), [document]);
  return (
    isUsed && (
      <Section title="Shared board">
        <Entries />
      </Section>
    )
  );
}
