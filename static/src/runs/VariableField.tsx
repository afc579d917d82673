import type { ChangeEvent } from "react";
import { FileInput } from "../tools/FileInput";
import { Field, Input, Select, Textarea } from "../ui/Field";
import type { Variable } from "./inputs";

interface VariableFieldProps {
  variable: Variable;
  value: string;
  error?: string;
  onChange: (value: string) => void;
}

function Control({ variable, value, onChange }: VariableFieldProps) {
  const shared = {
    value,
    required: variable.required,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      onChange(event.target.value),
  };
  const placeholder = String(variable.default_value ?? ""); // An empty field takes the default.
  switch (variable.type) {
    case "file":
      return <FileInput variable={variable} value={value} onChange={onChange} />;
    case "long_text":
      return <Textarea rows={5} placeholder={placeholder} {...shared} />;
    case "boolean":
      return (
        <Select {...shared}>
          <option value="true">Yes</option>
          <option value="false">No</option>
        </Select>
      );
    case "choice":
      return (
        <Select {...shared}>
          {!variable.choices?.includes(value) && <option value={value}>Choose…</option>}
          {variable.choices?.map((choice) => (
            <option key={choice} value={choice}>
              {choice}
            </option>
          ))}
        </Select>
      );
    default:
      return (
        <Input
          placeholder={placeholder}
          inputMode={variable.type === "number" ? "decimal" : undefined}
          {...shared}
        />
      );
  }
}

export function VariableField(props: VariableFieldProps) {
  const { name, description, required } = props.variable;
  const label = (
    <>
      {name} {required && <span className="muted">(required)</span>}
    </>
  );
  return (
    <Field label={label} hint={description} error={props.error}>
      <Control {...props} />
    </Field>
  );
}
