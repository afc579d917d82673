import { Eye, Pencil } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import { TopBar, usePageTitle } from "../../app/TopBar";
import { may } from "../../people/access";
import { announce } from "../../ui/announcer";
import { STATUSES } from "../../ui/StatusBadge";
import { KindBadge, kindOf, RunStatusBadge } from "../facts";
import { useRun } from "../live/liveRun";
import { editorPath } from "../run";
import { TimelineButton } from "../timeline/TimelineDock";
import { RunAgain } from "./RunAgain";
import { RunControls } from "./RunControls";
import { RunMenu } from "./RunMenu";

export function RunBar() {
  const run = useRun();
  const state = `${kindOf(run)} ${STATUSES[run.status].label.toLowerCase()}`;
  const GraphIcon = may(run, "edit") ? Pencil : Eye;
  usePageTitle(`${run.graph_title} · ${state}`);
  useEffect(() => announce(state), [state]);
  const batch = run.batch_id ? [{ label: "Batch", href: `/batches/${run.batch_id}/` }] : [];
  return (
    <TopBar crumbs={[{ label: "Runs", href: "/runs/" }, ...batch]}>
      <div className="run-title row grow">
        <h1 className="truncate">{run.graph_title}</h1>
        <RunStatusBadge run={run} />
        <KindBadge run={run} />
      </div>
      <div className="run-actions row">
        <TimelineButton />
        <RunMenu />
        <Link href={editorPath(run.graph_id)} className="button">
          <GraphIcon size={14} aria-hidden />
          {may(run, "edit") ? "Edit graph" : "View graph"}
        </Link>
        {may(run, "run") && run.finished_at && <RunAgain />}
        {may(run, "run") && <RunControls />}
      </div>
    </TopBar>
  );
}
