import { Search } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";

interface ControlProps {
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const FieldContext = createContext<ControlProps>({});

/** The attributes that tie a control to the label, hint and error of the Field around it. */
export const useFieldControl = () => use(FieldContext);

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  children: ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps) {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": noteId, "aria-invalid": Boolean(error) }}>
        {children}
      </FieldContext>
      {noteId && (
        <p id={noteId} className={error ? "field-error" : "field-hint"} role={error ? "alert" : undefined}>
          {error || hint}
        </p>
      )}
    </div>
  );
}

export function Input({ className = "", ...rest }: ComponentProps<"input">) {
  return <input className={`input ${className}`} autoComplete="off" {...useFieldControl()} {...rest} />;
}

export function Textarea({ className = "", ...rest }: ComponentProps<"textarea">) {
  return <textarea className={`input ${className}`} rows={3} {...useFieldControl()} {...rest} />;
}

export function Select({ className = "", ...rest }: ComponentProps<"select">) {
  return <select className={`input ${className}`} {...useFieldControl()} {...rest} />;
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

export function SearchInput({ label, ...rest }: ComponentProps<"input"> & { label: string }) {
  return (
    <div className="search">
      <Search size={14} aria-hidden />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}
