import { useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { Drama, Play, Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, type Problem } from "../api/client";
import { Estimate } from "../cost/Estimate";
import { MoneyBudgetField, parseMoneyBudget } from "../cost/MoneyBudgetField";
import type { Document } from "../graph/document";
import { useProviders } from "../providers/providers";
import { Grants, PREPARING } from "../tools/Grants";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Fold } from "../ui/Fold";
import { plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Tooltip } from "../ui/Tooltip";
import { BudgetField, parseBudget } from "./BudgetField";
import { type Inputs, startingValues } from "./inputs";
import { type Departure, startRun } from "./run";
import { VariableField } from "./VariableField";

const MOST_PROBLEMS_LISTED = 20;

/** What was last sent for each graph, so that an edit and another run need no retyping. */
const lastInputs = new Map<string, Inputs>();

function ProblemList({ problems, onShowTask }: { problems: Problem[]; onShowTask: (id: string) => void }) {
  return (
    <Notice tone="danger">
      <h3>Mend {plural(problems.length, "problem")} first</h3>
      <ul className="plain-list">
        {problems.slice(0, MOST_PROBLEMS_LISTED).map(({ message, task_id: taskId }) => (
          <li key={message}>
            {message}{" "}
            {taskId && (
              <button type="button" className="link-button" onClick={() => onShowTask(taskId)}>
                Show
              </button>
            )}
          </li>
        ))}
        {problems.length > MOST_PROBLEMS_LISTED && <li>…and more, which the editor lists.</li>}
      </ul>
    </Notice>
  );
}

interface RunDialogProps {
  graphId: string;
  document: Document;
  inputs?: Inputs;
  /** Makes Rehearse the button that Enter presses. */
  preferRehearsal?: boolean;
  title?: string;
  description?: string;
  departure?: Departure;
  /** A run that builds on another must be of its kind. */
  only?: "real" | "rehearsal";
  /** Resolves once the server holds what is on the canvas, which is what a run uses. */
  save?: () => Promise<unknown>;
  children?: (inputs: Inputs) => ReactNode;
  onShowTask: (id: string) => void;
  onClose: () => void;
}

export function RunDialog(props: RunDialogProps) {
  const { graphId, document, inputs, preferRehearsal, departure, only, save, onShowTask, onClose } = props;
  const { variables = [] } = document;
  const [, navigate] = useLocation();
  const [values, setValues] = useState(() => startingValues(variables, inputs ?? lastInputs.get(graphId)));
  const [filledFrom, setFilledFrom] = useState(inputs);
  if (inputs && inputs !== filledFrom) {
    setFilledFrom(inputs);
    setValues(startingValues(variables, inputs));
  }
  const [budget, setBudget] = useState("");
  const [dollars, setDollars] = useState("");
  const hasNoProvider = useProviders().data?.length === 0;
  const check = useQuery({
    queryKey: ["check before running", graphId],
    queryFn: () => api.post<{ problems: Problem[] }>("documents/check/", { document }),
    gcTime: 0,
  });
  const start = useMutation({
    async mutationFn(rehearsal: boolean) {
      const body = {
        ...departure,
        inputs: Object.fromEntries(values),
        rehearsal,
        token_budget: parseBudget(budget),
        usd_budget: parseMoneyBudget(dollars),
      };
      await save?.();
      const run = await startRun(graphId, body);
      lastInputs.set(graphId, body.inputs);
      return run;
    },
    onSuccess: (run) => navigate(`/runs/${run.id}/`),
  });

  const refusals = start.error?.problems ?? [];
  const isOfInput = ({ field, task_id, agent_id }: Problem) =>
    !task_id && !agent_id && values.has(field ?? "");
  const graphProblems = check.data?.problems ?? [];
  const problems = graphProblems.length ? graphProblems : refusals.filter((problem) => !isOfInput(problem));
  const isPreparing = useIsMutating({ mutationKey: PREPARING }) > 0;
  const disabled = start.isPending || isPreparing || graphProblems.length > 0;
  const rehearseFirst = only ? only === "rehearsal" : Boolean(preferRehearsal || hasNoProvider);
  const startProps = (rehearsal: boolean) => ({
    disabled,
    busy: start.isPending && start.variables === rehearsal,
    ...(rehearsal === rehearseFirst
      ? ({
          type: "submit",
          variant: "primary",
          autoFocus: !variables.length || Boolean(departure?.reuse),
        } as const)
      : { onClick: () => start.mutate(rehearsal) }),
  });
  const rehearse = (
    <Tooltip label="Try the graph on a stand-in model, with no key and no cost">
      <Button icon={Drama} {...startProps(true)}>
        Rehearse
      </Button>
    </Tooltip>
  );
  const run = hasNoProvider ? (
    <Link href="/providers/?add" className="button">
      <Plug size={15} aria-hidden />
      Connect a model
    </Link>
  ) : (
    <Button icon={Play} {...startProps(false)}>
      Start run
    </Button>
  );

  return (
    <Dialog
      title={props.title ?? `Run ${document.title || document.name}`}
      description={
        props.description ?? `${plural(document.tasks.length, "task")}, ${plural(variables.length, "input")}`
      }
      onClose={onClose}
      onSubmit={() => start.mutate(rehearseFirst)}
      footer={
        <>
          {!only && (rehearseFirst ? run : rehearse)}
          {rehearseFirst ? rehearse : run}
        </>
      }
    >
      {problems.length > 0 && (
        <ProblemList
          problems={problems}
          onShowTask={(id) => {
            onClose();
            onShowTask(id);
          }}
        />
      )}
      {props.children?.(Object.fromEntries(values))}
      {variables.map((variable) => (
        <VariableField
          key={variable.name}
          variable={variable}
          value={values.get(variable.name) ?? ""}
          error={refusals.find((problem) => isOfInput(problem) && problem.field === variable.name)?.message}
          onChange={(value) => setValues((latest) => new Map(latest).set(variable.name, value))}
        />
      ))}
      <Grants graphId={graphId} document={document} onChange={start.reset} />
      <Fold title="Spending limit">
        <BudgetField value={budget} onChange={setBudget} placeholder="The server's default" />
        <MoneyBudgetField of="run" value={dollars} onChange={setDollars} />
      </Fold>
      {!hasNoProvider && !props.title && <Estimate graphId={graphId} />}
      {hasNoProvider && (
        <Notice>No model is connected yet. A rehearsal needs none, and costs nothing.</Notice>
      )}
      {start.error && !refusals.length && <Notice tone="danger">{start.error.message}</Notice>}
    </Dialog>
  );
}
