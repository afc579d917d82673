import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { useShallow } from "zustand/shallow";
import { type Task, titleOf } from "../graph/document";
import { withFallbacks } from "../graph/fallbacks";
import { layersOf, topologyOf } from "../graph/topology";
import { Button } from "../ui/Button";
import { plural } from "../ui/format";
import { revealSelection, select, showTask, useEditor } from "./store";

const STEPS_AT_ONCE = 25;
const TASKS_A_STEP = 4;

function Step({ number, layer }: { number: number; layer: number[] }) {
  const named = useEditor(
    useShallow(({ document }) => layer.slice(0, TASKS_A_STEP).map((n) => document.tasks[n] as Task)),
  );
  const selected = useEditor(
    ({ selection }) => named.find((task) => task?.id === selection.tasks.at(-1))?.id,
  );
  function selectAll() {
    select({ tasks: layer.map((n) => useEditor.getState().document.tasks[n]?.id as string) });
    revealSelection();
  }
  return (
    <li className="row">
      {number > 1 && <ChevronRight size={13} aria-hidden />}
      <div className="plan-step">
        <button
          type="button"
          className="plan-number"
          aria-label={`Step ${number}: select its ${plural(layer.length, "task")}`}
          onClick={selectAll}
        >
          {number}
        </button>
        {named.map((task) => (
          <button
            key={task.id}
            type="button"
            className="truncate"
            aria-current={task.id === selected}
            onClick={() => showTask(task.id)}
          >
            {titleOf(task)}
          </button>
        ))}
        {layer.length > named.length && (
          <button type="button" onClick={selectAll}>
            +{layer.length - named.length}
          </button>
        )}
      </div>
    </li>
  );
}

/** Kahn's layers. They show what can run side by side; a run never waits for a whole layer. */
export function Plan() {
  const topology = useEditor((state) => topologyOf(state.document.tasks));
  const owners = useEditor(useShallow(({ document }) => document.tasks.filter((task) => task.fallback)));
  const layers = useMemo(() => layersOf(withFallbacks(topology, owners)), [topology, owners]);
  const [shown, setShown] = useState(STEPS_AT_ONCE);
  return (
    <section className="plan row grow" aria-label="Plan">
      <h2 title="Tasks in one step can run side by side. Each starts as soon as its own parents finish.">
        Plan
      </h2>
      {!layers.length && <span className="muted">The order of your tasks will show here.</span>}
      <ol className="plain-list row">
        {layers.slice(0, shown).map((layer, depth) => (
          <Step key={topology.ids[layer[0] as number]} number={depth + 1} layer={layer} />
        ))}
      </ol>
      {layers.length > shown && (
        <Button size="small" variant="ghost" onClick={() => setShown(shown * 2)}>
          {plural(layers.length - shown, "more step")}
        </Button>
      )}
    </section>
  );
}
