import { Plus, X } from "lucide-react";
import { useGet } from "../api/queries";
import { ModelField } from "../editor/inspector/ModelField";
import { Button, IconButton } from "../ui/Button";
import { Field, Select } from "../ui/Field";

const MOST_VARIANTS = 4;

export interface VariantChoice {
  version?: number;
  model?: string;
}

interface VariantFieldsProps {
  graphId: string;
  variants: VariantChoice[];
  onChange: (variants: VariantChoice[]) => void;
}

export function VariantFields({ graphId, variants, onChange }: VariantFieldsProps) {
  const versions = useGet<{ number: number; name: string }[]>(`graphs/${graphId}/versions/`).data ?? [];
  const change = (at: number, changes: VariantChoice) =>
    onChange(variants.map((variant, index) => (index === at ? { ...variant, ...changes } : variant)));
  return (
    <>
      <p className="muted small">
        Every row runs once for each of these. A model given here is used by every agent.
      </p>
      {[...variants.entries()].map(([index, { version, model }]) => (
        <fieldset key={index} className="batch-variant" aria-label={`Variant ${index + 1}`}>
          <Field label="Version">
            <Select
              value={version ?? ""}
              onChange={({ target }) => change(index, { version: Number(target.value) || undefined })}
            >
              <option value="">As it is now</option>
              {versions.map(({ number, name }) => (
                <option key={number} value={number}>
                  Version {number} {name && `(${name})`}
                </option>
              ))}
            </Select>
          </Field>
          <ModelField
            placeholder="Each agent's own"
            hint={null}
            value={model}
            onChange={(model) => change(index, { model })}
          />
          <IconButton
            icon={X}
            label={`Remove variant ${index + 1}`}
            disabled={variants.length === 1}
            onClick={() => onChange(variants.filter((_, other) => other !== index))}
          />
        </fieldset>
      ))}
      <div>
        <Button
          icon={Plus}
          size="small"
          disabled={variants.length === MOST_VARIANTS}
          onClick={() => onChange([...variants, {}])}
        >
          Add a variant
        </Button>
      </div>
    </>
  );
}
