import type { ReactNode } from "react";
import { describeCost } from "../cost/money";
import { formatDuration, formatNumber, formatPercent } from "../ui/format";
import { type Batch, countOf, type Variant } from "./batch";

function Rate({ part, whole }: { part: number; whole: number }) {
  if (!whole) return "–";
  return (
    <>
      <b>{formatPercent(part / whole)}</b>{" "}
      <span className="muted small">
        {formatNumber(part)} of {formatNumber(whole)}
      </span>
    </>
  );
}

function checkRate(id: string, { checks }: Variant) {
  const { passed = 0, failed = 0 } = checks.find((check) => check.id === id) ?? {};
  return <Rate part={passed} whole={passed + failed} />;
}

/** How each variant did, side by side. */
export function Scores({ batch: { variants, rehearsal } }: { batch: Batch }) {
  const checks = new Set(rehearsal ? [] : variants.flatMap((variant) => variant.checks.map(({ id }) => id)));
  const columns: [string, (variant: Variant) => ReactNode][] = [
    [
      "Completed",
      (each) => <Rate part={countOf([each], "completed")} whole={countOf([each], "completed", "failed")} />,
    ],
    ...[...checks].map((id): (typeof columns)[number] => [`Passed ${id}`, (each) => checkRate(id, each)]),
    ["Mean time", ({ mean_seconds }) => (mean_seconds === null ? "–" : formatDuration(mean_seconds * 1000))],
    ["Cost", describeCost],
  ];
  return (
    <div className="table-scroller">
      <table className="data-table" aria-label="Scores">
        <thead>
          <tr>
            <th>Variant</th>
            {columns.map(([name]) => (
              <th key={name} className="figure">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {variants.map((variant) => (
            <tr key={variant.label}>
              <th scope="row">{variant.label}</th>
              {columns.map(([name, show]) => (
                <td key={name} className="figure">
                  {show(variant)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
