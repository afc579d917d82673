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
  error?: string;
  size?: "short" | "line";
  /** The whole text is Jinja, without the braces. */
  expression?: boolean;
  scope: Scope;
  problems: Problem[];
  value: string | undefined;
  onChange(value: string): void;
}

export function TemplateField({
  field,
  hint,
  error,
  size,
  scope,
  problems,
  value = "",
  ...rest
}: TemplateFieldProps) {
  const own = problems.filter((problem) => problem.field === field);
  const problemsId = useId();
  return (
    <div data-field={field} data-size={size}>
      <Field label={rest.label} hint={hint} error={error}>
        <Suspense fallback={<div className="template waiting">{value}</div>}>
          <CodeEditor
            {...rest}
            value={value}
            names={() => visibleNames(useEditor.getState().document, { ...scope, field })}
            faults={own.flatMap((problem) => problem.name ?? [])}
            invalid={own.length > 0 || Boolean(error)}
            problemsId={problemsId}
          />
        </Suspense>
      </Field>
      <ProblemNotes id={problemsId} problems={own} />
    </div>
  );
}

export function ExpressionField(props: TemplateFieldProps) {
  return (
    <TemplateField
      expression
      size="line"
      hint="Jinja without the braces. Names complete as you type."
      {...props}
    />
  );
}
