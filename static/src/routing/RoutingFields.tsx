/** Routing's settings in the editor. */

import { useMutation } from "@tanstack/react-query";
import { Plus, RotateCcw, X } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { ChoiceField, Keyed, NumberField } from "../editor/inspector/fields";
import { updateAgent, updateGraph } from "../editor/inspector/parts";
import type { Problem } from "../editor/problems/checking";
import { useEditor } from "../editor/store";
import { AUTO, castOf } from "../graph/cast";
import { type Agent, withChanges } from "../graph/document";
import { Button, IconButton } from "../ui/Button";
import { Checkbox, Field, Input } from "../ui/Field";
import { Fold } from "../ui/Fold";
import { toastError } from "../ui/toasts";
import { describeOutcomes } from "./ChoiceView";

type Routing = Schemas["Routing"];
type Rule = Schemas["Rule"];

interface AgentFieldProps {
  label: string;
  hint?: string;
  /** What choosing no agent means. */
  none: string;
  except?: string;
  value: string | undefined;
  onChange(agentId: string | undefined): void;
}

function AgentField({ none, except, value = "", onChange, ...words }: AgentFieldProps) {
  const agents = useEditor((state) => state.document.agents) ?? [];
  const others = agents.filter(({ id }) => id !== except).map(({ id }) => [id, id]);
  const options = Object.fromEntries([[value, `${value} (missing)`], ["", none], ...others]);
  const inOrder = { "": none, ...options };
  return (
    <ChoiceField {...words} options={inOrder} value={value} onChange={(id) => onChange(id || undefined)} />
  );
}

function RuleRow({ rule, number, onChange }: { rule: Rule; number: number; onChange(rule?: Rule): void }) {
  const [draft, setDraft] = useState<string | null>(null);
  function type(text: string) {
    setDraft(text);
    const keywords = text.split(/[,，、;；]/).map((keyword) => keyword.trim().slice(0, 200));
    onChange({ ...rule, keywords: keywords.filter(Boolean) });
  }
  return (
    <div className="alias">
      <Field label="If it mentions">
        <Input
          dir="auto"
          placeholder="refund, invoice"
          value={draft ?? rule.keywords?.join(", ") ?? ""}
          onChange={({ target }) => type(target.value)}
          onBlur={() => setDraft(null)}
        />
      </Field>
      <AgentField
        label="Send it to"
        none="Choose"
        value={rule.agent_id}
        onChange={(agent_id) => onChange({ ...rule, agent_id })}
      />
      <IconButton icon={X} label={`Remove rule ${number}`} onClick={() => onChange()} />
    </div>
  );
}

function Weights() {
  const path = useEditor(({ graphId }) => `graphs/${graphId}/routing/weights/`);
  const weights = useGet<Schemas["LearnedWeight"][]>(path).data;
  const reset = useMutation({
    mutationFn: (agent: string) => api.delete(`${path}?${new URLSearchParams({ agent })}`),
    onSuccess: () => refresh(path),
    onError: toastError,
  });
  if (!weights?.length)
    return <p className="small muted">It has learned nothing yet, so every weight is 1.</p>;
  return (
    <>
      <table className="data-table candidates" aria-label="Learned weights">
        <thead>
          <tr>
            <th>Agent</th>
            <th className="figure">Weight</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {weights.map(({ task_id, agent_id, weight, outcomes }) => (
            <tr key={`${task_id} ${agent_id}`}>
              <th scope="row">
                {agent_id} on {task_id}
                <p>{describeOutcomes(outcomes)}</p>
              </th>
              <td className="figure">{weight.toFixed(2)}</td>
              <td className="figure">
                <IconButton
                  size="small"
                  icon={RotateCcw}
                  label={`Reset ${agent_id}`}
                  onClick={() => reset.mutate(agent_id)}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <Button size="small" icon={RotateCcw} onClick={() => reset.mutate("")}>
          Reset all weights
        </Button>
      </div>
    </>
  );
}

export function GraphRouting({ problems }: { problems: Problem[] }) {
  const routing = useEditor((state) => state.document.routing);
  const routes = useEditor(({ document }) => document.tasks.some((task) => castOf(task).includes(AUTO)));
  const rules = routing?.rules ?? [];
  const update = (patch: Routing) => updateGraph({ routing: withChanges(routing, patch) });
  const setRule = (place: number, rule?: Rule) =>
    update({ rules: rules.flatMap((old, n) => (n === place ? (rule ?? []) : old)) });
  return (
    <Fold title="Routing" defaultOpen={routes || Boolean(routing)}>
      <p className="small muted">
        A task whose agent is “auto” goes by the first rule that fits, or else to the agent whose role and
        prompt match it best.
      </p>
      <Keyed field="routing" problems={problems}>
        <div className="stack aliases">
          {rules.map((rule, n) => (
            <RuleRow key={n} rule={rule} number={n + 1} onChange={(next) => setRule(n, next)} />
          ))}
          <div>
            <Button size="small" icon={Plus} onClick={() => update({ rules: [...rules, {}] })}>
              Add a rule
            </Button>
          </div>
          <AgentField
            label="Default agent"
            hint="Takes the tasks that no agent fits."
            none="None"
            value={routing?.default_agent}
            onChange={(default_agent) => update({ default_agent })}
          />
        </div>
      </Keyed>
      <Checkbox
        label="Learn from failures, checks and ratings"
        checked={routing?.learn !== false}
        onChange={({ target }) => update({ learn: target.checked && undefined })}
      />
      {routing?.learn !== false && <Weights />}
    </Fold>
  );
}

export function HandOffFields({ agent, problems }: { agent: Agent; problems: Problem[] }) {
  return (
    <Fold title="When it is unsure" defaultOpen={Boolean(agent.min_confidence || agent.hand_off_to)}>
      <Keyed field="min_confidence" problems={problems}>
        <NumberField
          label="Hand off below a confidence of"
          hint="From 0 to 1. It rates each answer to a single task, which takes one more call."
          placeholder="Never"
          min={0.01}
          max={1}
          fractions
          value={agent.min_confidence}
          onChange={(min_confidence) => updateAgent(agent.id, { min_confidence })}
        />
      </Keyed>
      <Keyed field="hand_off_to" problems={problems}>
        <AgentField
          label="Hand off to"
          none="A person"
          except={agent.id}
          value={agent.hand_off_to}
          onChange={(hand_off_to) => updateAgent(agent.id, { hand_off_to })}
        />
      </Keyed>
    </Fold>
  );
}
