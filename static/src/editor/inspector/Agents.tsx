import { BookmarkPlus, Plus, Trash2 } from "lucide-react";
import { memo, useState } from "react";
import type { Agent } from "../../graph/document";
import { AgentRecord } from "../../routing/AgentRecord";
import { HandOffFields } from "../../routing/RoutingFields";
import { ToolPicker } from "../../tools/ToolPicker";
import { Button } from "../../ui/Button";
import { Field, Input } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { plural } from "../../ui/format";
import { CardDialog } from "../library/CardDialog";
import { type Problem, useProblems } from "../problems/checking";
import { TemplateField } from "../prompts/TemplateField";
import { useEditor } from "../store";
import { Entry } from "./Entry";
import { Keyed, NameField, NumberField } from "./fields";
import { FallbackModels, ModelField, SuggestingField } from "./ModelField";
import { focusField, showPanel } from "./panel";
import { addAgent, removeAgent, rename, updateAgent, usesAgent } from "./parts";

function AgentForm({ agent, problems }: { agent: Agent; problems: Problem[] }) {
  const users = useEditor(
    ({ document }) => document.tasks.filter((task) => usesAgent(task, agent.id)).length,
  );
  const graphId = useEditor((state) => state.graphId);
  const [saving, setSaving] = useState(false);
  const update = (patch: Partial<Agent>) => updateAgent(agent.id, patch);
  return (
    <>
      <AgentRecord agentId={agent.id} graphId={graphId} />
      <div className="field-pair">
        <Keyed field="role">
          <Field label="Role">
            <Input
              dir="auto"
              value={agent.role ?? ""}
              placeholder="Market analyst"
              onChange={({ target }) => update({ role: target.value })}
            />
          </Field>
        </Keyed>
        <NameField
          label="Id"
          value={agent.id}
          onCommit={(id) => rename({ part: "agent", old: agent.id, new: id })}
        />
      </div>
      <TemplateField
        label="System prompt"
        field="system_prompt"
        placeholder="How should it behave in every task?"
        scope={{ agentId: agent.id }}
        problems={problems}
        value={agent.system_prompt}
        onChange={(system_prompt) => update({ system_prompt })}
      />
      <ModelField value={agent.model} onChange={(model) => update({ model })} />
      <div className="field-pair">
        <NumberField
          label="Temperature"
          placeholder="Model's default"
          min={0}
          max={2}
          fractions
          value={agent.temperature}
          onChange={(temperature) => update({ temperature })}
        />
        <NumberField
          label="Token limit"
          placeholder="Model's default"
          min={1}
          value={agent.max_tokens}
          onChange={(max_tokens) => update({ max_tokens })}
        />
      </div>
      <Fold title="Fallback models" defaultOpen={Boolean(agent.fallback_models?.length)}>
        <FallbackModels
          value={agent.fallback_models}
          onChange={(fallback_models) => update({ fallback_models })}
        />
      </Fold>
      <Fold title="Tools and reasoning" defaultOpen={Boolean(agent.tools?.length)}>
        <Keyed field="tools" problems={problems}>
          <ToolPicker value={agent.tools} onChange={(tools) => update({ tools })} />
        </Keyed>
        <div className="field-pair">
          <SuggestingField
            label="Reasoning effort"
            placeholder="Model's default"
            options={["low", "medium", "high"]}
            value={agent.reasoning_effort}
            onChange={(reasoning_effort) => update({ reasoning_effort })}
          />
          <NumberField
            label="Turns for one answer"
            placeholder="Default"
            min={1}
            max={200}
            value={agent.max_iterations}
            onChange={(max_iterations) => update({ max_iterations })}
          />
        </div>
      </Fold>
      <HandOffFields agent={agent} problems={problems} />
      <div className="row">
        <span className="small muted grow">{users ? `In ${plural(users, "task")}` : "No task names it"}</span>
        <Button size="small" icon={BookmarkPlus} onClick={() => setSaving(true)}>
          Save as a card
        </Button>
        <Button size="small" variant="danger" icon={Trash2} onClick={() => removeAgent(agent.id)}>
          Delete
        </Button>
      </div>
      {saving && <CardDialog card={{ id: null, agent }} onClose={() => setSaving(false)} />}
    </>
  );
}

const AgentEntry = memo(function AgentEntry({ agent }: { agent: Agent }) {
  const problems = useProblems((problem) => problem.agent_id === agent.id);
  return (
    <Entry name={agent.id} detail={agent.role} faulty={problems.length > 0}>
      <AgentForm agent={agent} problems={problems} />
    </Entry>
  );
});

export function Agents() {
  const agents = useEditor((state) => state.document.agents) ?? [];
  function add() {
    showPanel("agents", addAgent());
    focusField("role");
  }
  return (
    <>
      <div className="row panel-head">
        <p className="small muted grow">An agent is a role that a model plays. Tasks can share one.</p>
        <Button size="small" icon={Plus} onClick={add}>
          New agent
        </Button>
      </div>
      <ul className="plain-list">
        {agents.map((agent, n) => (
          // Keyed by place, so that a rename keeps the form, and with it the focus.
          <AgentEntry key={n} agent={agent} />
        ))}
      </ul>
    </>
  );
}
