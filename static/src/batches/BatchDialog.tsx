import { skipToken, useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { Drama, Play } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import { useGet } from "../api/queries";
import { Estimate } from "../cost/Estimate";
import { MoneyBudgetField, parseMoneyBudget } from "../cost/MoneyBudgetField";
import type { Document } from "../graph/document";
import { type GraphListing, titleOfGraph } from "../home/graphs";
import { may } from "../people/access";
import { startingValues } from "../runs/inputs";
import { VariableField } from "../runs/VariableField";
import { Grants, PREPARING } from "../tools/Grants";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Select } from "../ui/Field";
import { Fold } from "../ui/Fold";
import { plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import type { Batch } from "./batch";
import { type Preview, TablePicker, TablePreview } from "./TablePicker";
import { type VariantChoice, VariantFields } from "./VariantFields";

function formWith(file: File, options?: object) {
  const form = new FormData();
  form.set("file", file);
  if (options) form.set("options", JSON.stringify(options));
  return form;
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

interface BatchDialogProps {
  graphId: string;
  onChooseGraph: (id: string) => void;
  onClose: () => void;
}

export function BatchDialog({ graphId, onChooseGraph, onClose }: BatchDialogProps) {
  const [, navigate] = useLocation();
  const graphs = useGet<GraphListing[]>("graphs/").data?.filter((each) => may(each, "run")) ?? [];
  const graph = useGet<{ document: Document }>(`graphs/${graphId}/`, {
    enabled: Boolean(graphId),
    gcTime: 0,
  });
  const document = graph.data?.document;
  const [{ file, chosenAt }, setTable] = useState<{ file?: File; chosenAt?: number }>({});
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [variants, setVariants] = useState<VariantChoice[]>([{}]);
  const [parallel, setParallel] = useState(4);
  const [budget, setBudget] = useState("");
  const preview = useQuery({
    queryKey: ["batch preview", graphId, chosenAt],
    queryFn:
      file && graphId
        ? () => api.post<Preview>(`graphs/${graphId}/batches/preview/`, formWith(file))
        : skipToken,
    staleTime: Infinity,
    gcTime: 0,
  });
  const variables = document?.variables ?? [];
  const shared = preview.data ? variables.filter(({ name }) => !preview.data.variables.includes(name)) : [];
  const values = startingValues(shared, typed);
  const start = useMutation({
    async mutationFn(rehearsal: boolean) {
      const usd_budget = parseMoneyBudget(budget);
      const options = { inputs: Object.fromEntries(values), variants, parallel, rehearsal, usd_budget };
      return api.post<Batch>(`graphs/${graphId}/batches/`, formWith(file as File, options));
    },
    onSuccess: ({ id }) => navigate(`/batches/${id}/`),
  });
  const isPreparing = useIsMutating({ mutationKey: PREPARING }) > 0;
  const disabled = !preview.data || start.isPending || isPreparing;
  const runs = (preview.data?.row_count ?? 0) * variants.length;
  const names = variables.map(({ name }) => name).join(", ");

  return (
    <Dialog
      wide
      title="Run a graph on a table"
      description="It runs once for each row. A column supplies the input that it is named after."
      onClose={onClose}
      onSubmit={() => disabled || start.mutate(false)}
      footer={
        <>
          <Button
            icon={Drama}
            disabled={disabled}
            busy={start.isPending && start.variables}
            onClick={() => start.mutate(true)}
          >
            Rehearse
          </Button>
          <Button
            type="submit"
            variant="primary"
            icon={Play}
            disabled={disabled}
            busy={start.isPending && !start.variables}
          >
            {runs ? `Start ${plural(runs, "run")}` : "Start"}
          </Button>
        </>
      }
    >
      <Field
        label="Graph"
        hint={document && (names ? `Its inputs: ${names}` : "It has no inputs. Add one in the editor first.")}
        error={graph.error?.message}
      >
        <Select
          value={graphId}
          onChange={({ target }) => {
            setVariants([{}]);
            start.reset();
            onChooseGraph(target.value);
          }}
        >
          <option value="">Choose…</option>
          {graphs.map((each) => (
            <option key={each.id} value={each.id}>
              {titleOfGraph(each)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Table" error={preview.error?.message}>
        <TablePicker
          file={file}
          preview={preview}
          onChange={(file) => {
            start.reset();
            setTable({ file, chosenAt: Date.now() });
          }}
        />
      </Field>
      {preview.data && document && (
        <>
          <TablePreview preview={preview.data} />
          {shared.length > 0 && <h3>The same for every row</h3>}
          {shared.map((variable) => (
            <VariableField
              key={variable.name}
              variable={variable}
              value={values.get(variable.name) ?? ""}
              onChange={(value) => setTyped((latest) => ({ ...latest, [variable.name]: value }))}
            />
          ))}
          <Grants graphId={graphId} document={document} onChange={start.reset} />
          <Fold title="Compare versions or models">
            <VariantFields graphId={graphId} variants={variants} onChange={setVariants} />
          </Fold>
          <Fold title="Pace and spending limit">
            <Field label="Runs at once">
              <Select value={parallel} onChange={({ target }) => setParallel(Number(target.value))}>
                {[1, 2, 4, 8, 16, 32].map((count) => (
                  <option key={count}>{count}</option>
                ))}
              </Select>
            </Field>
            <MoneyBudgetField of="batch" value={budget} onChange={setBudget} />
          </Fold>
          {!variants.some(({ model }) => model) && (
            <Estimate graphId={graphId} runs={runs} parallel={parallel} />
          )}
        </>
      )}
      {start.error && (
        <div ref={reveal}>
          <Notice tone="danger">{start.error.message}</Notice>
        </div>
      )}
    </Dialog>
  );
}
