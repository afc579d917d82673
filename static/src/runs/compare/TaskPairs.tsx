import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { Checkbox } from "../../ui/Field";
import { formatNumber } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { Pager } from "../../ui/Pager";
import { StatusBadge } from "../../ui/StatusBadge";
import { FIGURES, valueOn } from "./figures";
import { Texts } from "./Texts";

type Pair = Schemas["Comparison"]["tasks"][number];

const PAGE_SIZE = 50;

function differencesOf({ before, after, prompts_differ, models_differ, results_differ }: Pair) {
  if (!before || !after) return [before ? "removed" : "added"];
  const found = [
    before.status !== after.status && "status",
    prompts_differ && "prompt",
    models_differ && "model",
  ];
  return [...found, results_differ && "result"].filter((name) => name !== false);
}

function Detail({ path, id }: { path: string; id: string }) {
  const detail = useGet<Schemas["TaskComparison"]>(`${path}task/?${new URLSearchParams({ id })}`);
  return (
    <Loaded query={detail}>
      {({ texts, more_requests }) => (
        <div className="stack">
          <Texts texts={texts} />
          {more_requests > 0 && (
            <p className="muted">Later requests that differ too: {formatNumber(more_requests)}.</p>
          )}
        </div>
      )}
    </Loaded>
  );
}

function PairRows({ pair, path }: { pair: Pair; path: string }) {
  const [isOpen, setOpen] = useState(false);
  const { id, before, after } = pair;
  return (
    <>
      <tr>
        <th scope="row">
          <button
            type="button"
            className="compare-toggle row"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight size={14} aria-hidden />
            {id}
          </button>
        </th>
        <td>
          <div className="row wrap">
            {before && <StatusBadge status={before.status} />}
            {before && after && before.status !== after.status && "→"}
            {after && before?.status !== after.status && <StatusBadge status={after.status} />}
            {after?.reused && <span className="muted small">reused</span>}
          </div>
        </td>
        <td>{differencesOf(pair).join(", ") || <span className="muted">nothing</span>}</td>
        {FIGURES.map((figure) => (
          <td key={figure.name} className="figure">
            {valueOn(figure, before) !== valueOn(figure, after) && (
              <span className="muted">{valueOn(figure, before)} → </span>
            )}
            {valueOn(figure, after)}
          </td>
        ))}
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={3 + FIGURES.length}>
            <Detail path={path} id={id} />
          </td>
        </tr>
      )}
    </>
  );
}

export function TaskPairs({ pairs, path }: { pairs: Pair[]; path: string }) {
  const [differingOnly, setDifferingOnly] = useState(false);
  const [offset, setOffset] = useState(0);
  const differing = pairs.filter((pair) => differencesOf(pair).length);
  const listed = differingOnly ? differing : pairs;
  return (
    <div className="stack">
      <Checkbox
        label={`Only those that differ: ${formatNumber(differing.length)} of ${formatNumber(pairs.length)}`}
        checked={differingOnly}
        onChange={(event) => setDifferingOnly(event.target.checked)}
      />
      <div className="table-scroller">
        <table className="data-table" aria-label="Tasks">
          <thead>
            <tr>
              <th>Task</th>
              <th>Status</th>
              <th>Differs in</th>
              {FIGURES.map(({ name }) => (
                <th key={name} className="figure">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listed.slice(offset, offset + PAGE_SIZE).map((pair) => (
              <PairRows key={pair.id} pair={pair} path={path} />
            ))}
          </tbody>
        </table>
      </div>
      <Pager offset={offset} size={PAGE_SIZE} count={listed.length} onChange={setOffset} />
    </div>
  );
}
