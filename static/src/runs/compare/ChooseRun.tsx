import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Dialog } from "../../ui/Dialog";
import { SearchInput } from "../../ui/Field";
import { Loaded } from "../../ui/Loading";
import { TimeAgo } from "../../ui/TimeAgo";
import { useSettled } from "../../ui/useSettled";
import { KindBadge, RunStatusBadge } from "../facts";
import type { RunListing } from "../run";
import { comparePath } from "./address";

export function ChooseRun({ run, onClose }: { run: RunListing; onClose(): void }) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const query = new URLSearchParams(search ? { search } : { graph: run.graph_id });
  const page = useGet<Schemas["RunPage"]>(`runs/?${query}`, { placeholderData: keepPreviousData });
  return (
    <Dialog
      title="Compare with another run"
      description="This graph's latest runs are listed."
      onClose={onClose}
      wide
    >
      <SearchInput label="Search all runs" value={typed} onChange={(event) => setTyped(event.target.value)} />
      <Loaded query={page}>
        {({ results }) => {
          const others = results.filter(({ id }) => id !== run.id);
          if (!others.length) {
            return (
              <p className="muted">
                {search ? "No other run matches." : "There is no other yet. Run it again, or search."}
              </p>
            );
          }
          return (
            <div>
              {others.map((other) => (
                <Link key={other.id} href={comparePath([run, other])} className="run-choice row">
                  <RunStatusBadge run={other} />
                  <span className="truncate">{other.graph_title}</span>
                  <KindBadge run={other} />
                  <span className="muted small grow">
                    v{other.version} · {other.id.slice(0, 8)}
                    {other.id === run.source_id && " · this run's source"}
                  </span>
                  <span className="muted">
                    <TimeAgo time={other.created_at} />
                  </span>
                </Link>
              ))}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
