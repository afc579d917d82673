import type { Schemas } from "../api/types";
import { Field, Input } from "../ui/Field";
import { Fold } from "../ui/Fold";

export type Limits = Schemas["Limits"];

const LABELS = {
  concurrency: "Calls at once",
  requests_per_minute: "Requests a minute",
  tokens_per_minute: "Tokens a minute",
} as const;

const fits = (limit?: number | null) =>
  limit == null || (Number.isInteger(limit) && limit >= 1 && limit <= 1e9);

/** The fields show what is wrong with a limit, so a form need not repeat it. */
export const limitsFit = (limits: Limits) => Object.values(limits).every(fits);

interface LimitFieldsProps {
  limits: Limits;
  /** Only models have tokens. */
  withTokens?: boolean;
  onChange: (limits: Limits) => void;
}

export function LimitFields({ limits, withTokens = false, onChange }: LimitFieldsProps) {
  const names = (Object.keys(LABELS) as (keyof typeof LABELS)[]).slice(0, withTokens ? 3 : 2);
  return (
    <Fold title="Limits" defaultOpen={Object.values(limits).some(Boolean)}>
      <p className="field-hint">All runs share these, and take turns.</p>
      <div className="row limit-fields">
        {names.map((name) => (
          <Field
            key={name}
            label={LABELS[name]}
            error={!fits(limits[name]) && "Enter a whole number from 1 to a billion."}
          >
            <Input
              type="number"
              min={1}
              placeholder="No limit"
              value={limits[name] ?? ""}
              onChange={({ target }) =>
                onChange({ ...limits, [name]: target.value ? target.valueAsNumber : null })
              }
            />
          </Field>
        ))}
      </div>
    </Fold>
  );
}
