import { Link, useParams } from "wouter";
import { useGet } from "../api/queries";
import { Page } from "../app/Page";
import { may } from "../people/access";
import { RehearsalBadge } from "../runs/facts";
import { editorPath } from "../runs/run";
import { formatNumber, plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { type Status, StatusBadge } from "../ui/StatusBadge";
import { BatchControls } from "./BatchControls";
import { type Batch, countOf } from "./batch";
import { Rows } from "./Rows";
import { Scores } from "./Scores";
import "../ui/table.css";
import "./batches.css";

const REFRESH_MILLISECONDS = { active: 1000, idle: 10_000 };
const IN_ORDER: Status[] = [
  "completed",
  "failed",
  "cancelled",
  "waiting",
  "paused",
  "running",
  "queued",
  "pending",
];

function Progress({ batch }: { batch: Batch }) {
  const { variants } = batch;
  const counts = IN_ORDER.map((status) => [status, countOf(variants, status)] as const).filter(
    ([, count]) => count,
  );
  const total = batch.row_count * variants.length;
  return (
    <section className="stack" aria-label="Progress">
      <div className="row wrap">
        <StatusBadge status={batch.status} />
        {batch.rehearsal && <RehearsalBadge />}
        <span className="grow">
          <Link href={editorPath(batch.graph_id)}>{batch.graph_title}</Link> on{" "}
          {plural(batch.row_count, "row")}
        </span>
        <span className="muted">
          {counts.map(([status, count]) => `${formatNumber(count)} ${status}`).join(" · ")}
        </span>
      </div>
      <div
        className="batch-progress"
        role="progressbar"
        aria-label="Runs that have ended"
        aria-valuemax={total}
        aria-valuenow={countOf(variants, "completed", "failed")}
      >
        {counts.map(([status, count]) => (
          <span key={status} data-status={status} style={{ flexGrow: count }} />
        ))}
      </div>
      {batch.reason && <Notice tone="warning">{batch.reason}</Notice>}
      {countOf(variants, "waiting") > 0 && (
        <Notice>
          Some rows wait for a person.{" "}
          {may(batch, "run") && <Link href="/inbox/">Answer them in the inbox.</Link>}
        </Notice>
      )}
      {batch.notes.length > 0 && <p className="muted small">{batch.notes.join(" ")}</p>}
    </section>
  );
}

export default function BatchPage() {
  const { id } = useParams();
  const query = useGet<Batch>(`batches/${id}/`, {
    refetchInterval: ({ state: { data } }) =>
      REFRESH_MILLISECONDS[
        data && (data.status === "running" || countOf(data.variants, "running")) ? "active" : "idle"
      ],
  });
  return (
    <Page title={query.data?.name ?? "Batch"} actions={query.data && <BatchControls batch={query.data} />}>
      <Loaded query={query}>
        {(batch) => (
          <>
            <Progress batch={batch} />
            <Scores batch={batch} />
            <Rows batch={batch} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
