import { useShallow } from "zustand/shallow";
import { GraphMemory } from "../../memory/MemoryFields";
import { GraphRouting } from "../../routing/RoutingFields";
import { Grants } from "../../tools/Grants";
import { Field, Textarea } from "../../ui/Field";
import { useProblems } from "../problems/checking";
import { ProblemNotes } from "../problems/ProblemNotes";
import { TemplateField } from "../prompts/TemplateField";
import { PolicyField } from "../scheduling/PolicyField";
import { useEditor } from "../store";
import { NameField, NumberField } from "./fields";
import { updateGraph } from "./parts";
import { SharingFields } from "./SharingFields";

function GraphGrants() {
  return <Grants {...useEditor(useShallow(({ graphId, document }) => ({ graphId, document })))} />;
}

export function GraphSettings() {
  const graph = useEditor(
    useShallow(({ document: { name, description, max_concurrency, output } }) => ({
      name,
      description,
      max_concurrency,
      output,
    })),
  );
  const problems = useProblems(({ task_id, agent_id, variable }) => !task_id && !agent_id && !variable);
  return (
    <div className="stack panel-body">
      <NameField
        label="Name"
        hint="Names the exported file, and the graph for the swarm command."
        value={graph.name}
        onCommit={(name) => updateGraph({ name })}
      />
      <Field label="Description">
        <Textarea
          dir="auto"
          value={graph.description ?? ""}
          onChange={({ target }) => updateGraph({ description: target.value })}
        />
      </Field>
      <TemplateField
        label="Result"
        field="output"
        placeholder="The answers of the last tasks"
        hint="What a run gives back. Type {{ for any task's answer."
        scope={{}}
        problems={problems}
        value={graph.output}
        onChange={(output) => updateGraph({ output })}
      />
      <NumberField
        label="Model calls at once"
        placeholder="4"
        min={1}
        max={1000}
        value={graph.max_concurrency}
        onChange={(max_concurrency) => updateGraph({ max_concurrency })}
      />
      <PolicyField />
      <SharingFields />
      <GraphMemory />
      <GraphRouting problems={problems} />
      <GraphGrants />
      <ProblemNotes
        problems={problems.filter((problem) => problem.field !== "output" && problem.field !== "routing")}
      />
    </div>
  );
}
