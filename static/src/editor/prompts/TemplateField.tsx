import "./prompts.css";
import { lazy, Suspense, useId } from "react";
import { Field } from "../../ui/Field";
import type { Problem } from "../problems/checking";
import { ProblemNotes } from "../problems/ProblemNotes";
import { useEditor } from "../store";
import { type Scope, visibleNames } from "./names";

const CodeEditor = lazy(() => import("./CodeEditor"));

interface TemplateFieldProps {
  label: string;
  /** The key in the document, which picks this field's problems. */
  field: string;
  placeholder: string;
  hint?: string;
  scope: Scope;
  problems: Problem[];
  value: string | undefined;
  onChange(value: string): void;
}

export function TemplateField({ field, hint, scope, problems, value = "", ...rest }: TemplateFieldProps) {
  const own = problems.filter((problem) => problem.field === field);
  const problemsId = useId();
  return (
    <div data-field={field}>
      <Field label={rest.label} hint={hint}>
        <Suspense fallback={<div className="template waiting">{value}</div>}>
          <CodeEditor
            {...rest}
            value={value}
            names={() => visibleNames(useEditor.getState().document, scope)}
            faults={own.flatMap((problem) => problem.name ?? [])}
            invalid={own.length > 0}
            problemsId={problemsId}
          />
        </Suspense>
      </Field>
      <ProblemNotes id={problemsId} problems={own} />
    </div>
  );
}
