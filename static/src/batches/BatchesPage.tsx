import { keepPreviousData } from "@tanstack/react-query";
import { Plus, Table2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { setAddress, useAddress } from "../app/address";
import { Page } from "../app/Page";
import { RehearsalBadge } from "../runs/facts";
import { Button } from "../ui/Button";
import { EmptyState } from "../ui/EmptyState";
import { formatNumber } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Pager } from "../ui/Pager";
import { StatusBadge } from "../ui/StatusBadge";
import { TimeAgo } from "../ui/TimeAgo";
import { BatchDialog } from "./BatchDialog";
import "../ui/table.css";
import "./batches.css";

const PAGE_SIZE = 50;
const REFRESH_MILLISECONDS = 5000;

function BatchTable({ batches }: { batches: Schemas["BatchListing"][] }) {
  return (
    <table className="data-table">
      <thead>
        <tr>
          <th>Status</th>
          <th>Table</th>
          <th>Graph</th>
          <th className="figure">Rows</th>
          <th className="figure roomy-only">Started</th>
        </tr>
      </thead>
      <tbody>
        {batches.map((batch) => (
          <tr key={batch.id}>
            <td>
              <StatusBadge status={batch.status} />
            </td>
            <th scope="row">
              <Link href={`/batches/${batch.id}/`} className="row-link">
                {batch.name}
              </Link>{" "}
              {batch.rehearsal && <RehearsalBadge />}
            </th>
            <td>{batch.graph_title}</td>
            <td className="figure muted">{formatNumber(batch.row_count)}</td>
            <td className="figure muted roomy-only">
              <TimeAgo time={batch.created_at} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export default function BatchesPage() {
  const [offset, setOffset] = useState(0);
  // The address names the graph of a new batch, so that the editor can link straight to the form.
  const graphId = useAddress().get("new");
  const page = useGet<Schemas["BatchPage"]>(`batches/?offset=${offset}`, {
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MILLISECONDS,
  });
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAddress({ new: "" })}>
      New batch
    </Button>
  );
  return (
    <Page title="Batches" actions={add}>
      <Loaded query={page}>
        {({ count, results }) =>
          count ? (
            <div className="stack">
              <BatchTable batches={results} />
              <Pager offset={offset} size={PAGE_SIZE} count={count} onChange={setOffset} />
            </div>
          ) : (
            <EmptyState icon={Table2} title="No batches yet" actions={add}>
              Run a graph once for each row of a CSV or Excel file, or compare two versions or models over the
              same rows.
            </EmptyState>
          )
        }
      </Loaded>
      {graphId !== null && (
        <BatchDialog
          graphId={graphId}
          onChooseGraph={(id) => setAddress({ new: id })}
          onClose={() => setAddress({})}
        />
      )}
    </Page>
  );
}
