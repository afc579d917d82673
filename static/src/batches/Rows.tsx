import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { setAddress, useAddress } from "../app/address";
import { describeCost } from "../cost/money";
import { Select } from "../ui/Field";
import { formatDuration } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Pager } from "../ui/Pager";
import { StatusBadge } from "../ui/StatusBadge";
import type { Batch } from "./batch";

const PAGE_SIZE = 50;
const COLUMNS_SHOWN = 6;

function Outcome({ outcome, rehearsal }: { outcome: Schemas["Outcome"]; rehearsal: boolean }) {
  const { run_id, status, checks, seconds, output, rejected, error } = outcome;
  const facts =
    seconds === null ? [] : [formatDuration(seconds * 1000), ...(rehearsal ? [] : [describeCost(outcome)])];
  return (
    <td className="batch-outcome">
      <div className="row wrap">
        <StatusBadge status={status} />
        {Object.entries(checks).map(([id, passed]) => {
          const Icon = passed ? Check : X;
          return (
            <span key={id} className="badge" data-status={passed ? "completed" : "failed"}>
              <Icon size={12} role="img" aria-label={passed ? "Passed" : "Failed"} />
              {id}
            </span>
          );
        })}
        <span className="muted small grow figure">{facts.join(" · ")}</span>
        {run_id && (
          <Link href={`/runs/${run_id}/`} className="small">
            Open run
          </Link>
        )}
      </div>
      <p className="batch-text">{output || rejected}</p>
      {error && <p className="batch-text muted small">{error}</p>}
    </td>
  );
}

export function Rows({ batch }: { batch: Batch }) {
  // Both are in the address, so that coming back from a run returns to its row.
  const address = useAddress();
  const [only, offset] = [address.get("only") ?? "", Number(address.get("offset")) || 0];
  const [showAll, setShowAll] = useState(false);
  const path = `batches/${batch.id}/rows/?${new URLSearchParams({ only, offset: String(offset) })}`;
  const page = useQuery({
    queryKey: [path, batch.variants], // Fetched again whenever the totals move.
    queryFn: () => api.get<Schemas["RowPage"]>(path),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const columns = showAll ? batch.columns : batch.columns.slice(0, COLUMNS_SHOWN);
  return (
    <section className="stack" aria-label="Rows">
      <div className="row">
        <h2 className="grow">Rows</h2>
        {columns.length < batch.columns.length && (
          <button type="button" className="link-button" onClick={() => setShowAll(true)}>
            Show all {batch.columns.length} columns
          </button>
        )}
        <Select
          aria-label="Which rows"
          className="batch-filter"
          value={only}
          onChange={({ target }) => setAddress({ only: target.value })}
        >
          <option value="">All rows</option>
          <option value="failed">Failed rows and checks</option>
          {batch.variants.length > 1 && <option value="different">Where the variants differ</option>}
        </Select>
      </div>
      <Loaded query={page}>
        {({ count, results }) => (
          <>
            <div className="table-scroller">
              <table className="data-table">
                <thead>
                  <tr>
                    <th>Row</th>
                    {columns.map((column) => (
                      <th key={column}>{column}</th>
                    ))}
                    {batch.variants.map(({ label }) => (
                      <th key={label}>{batch.variants.length > 1 ? label : "Result"}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {results.map(({ line, cells, outcomes }) => (
                    <tr key={line}>
                      <td className="muted">{line}</td>
                      {columns.map((column, index) => (
                        <td key={column}>
                          <p className="batch-text">{cells[index]}</p>
                        </td>
                      ))}
                      {[...outcomes.entries()].map(([variant, outcome]) => (
                        <Outcome key={variant} outcome={outcome} rehearsal={batch.rehearsal} />
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
            {!count && <p className="muted">There are no such rows.</p>}
            <Pager
              offset={offset}
              size={PAGE_SIZE}
              count={count}
              onChange={(to) => setAddress({ only, offset: String(to) })}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}
