import { keepPreviousData, useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import type { Schemas } from "../api/types";
import { startingValues, type Variable } from "../runs/inputs";
import { VariableField } from "../runs/VariableField";
import { PREPARING } from "../tools/Grants";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Checkbox, Field, Input } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useSettled } from "../ui/useSettled";
import { inZone, type Schedule } from "./service";

const USUAL = {
  Hourly: "0 * * * *",
  Daily: "0 9 * * *",
  Weekdays: "0 9 * * 1-5",
  Weekly: "0 9 * * 1",
  Monthly: "0 9 1 * *",
};

interface ScheduleDialogProps {
  path: string;
  schedule?: Schedule;
  variables: Variable[];
  onClose: () => void;
}

export function ScheduleDialog({ path, schedule, variables, onClose }: ScheduleDialogProps) {
  const zones = useId();
  const [timing, setTiming] = useState({
    cron: schedule?.cron ?? USUAL.Weekdays,
    time_zone: schedule?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const [values, setValues] = useState(() => startingValues(variables, schedule?.inputs));
  const [overlap, setOverlap] = useState(schedule?.overlap ?? false);
  const settled = useSettled(timing);
  const preview = useQuery({
    queryKey: ["firings", settled],
    queryFn: () => api.post<Schemas["Firings"]>("schedules/preview/", settled),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useMutation({
    async mutationFn() {
      const body = { ...timing, inputs: Object.fromEntries(values), overlap, enabled: schedule?.enabled };
      await (schedule ? api.put(`${path}${schedule.id}/`, body) : api.post(path, body));
      await refresh(path);
    },
    onSuccess: onClose,
  });
  const isUploading = useIsMutating({ mutationKey: PREPARING }) > 0;
  const timingError = (name: string) => preview.error?.problems.find(({ field }) => field === name)?.message;
  const refusals = save.error?.problems ?? [];
  const ofInputs = refusals.filter(({ code, field }) => code.endsWith("_input") && values.has(field ?? ""));
  const isShown = ofInputs.length > 0 || refusals[0]?.code === "bad_schedule";
  const firings = preview.data;
  return (
    <Dialog
      title={schedule ? "Edit the schedule" : "Add a schedule"}
      onClose={onClose}
      onSubmit={save.mutate}
      footer={
        <Button type="submit" variant="primary" busy={save.isPending} disabled={isUploading}>
          Save the schedule
        </Button>
      }
    >
      <div className="row timing">
        <Field label="When" hint="Minute, hour, day, month, weekday" error={timingError("cron")}>
          <Input
            value={timing.cron}
            spellCheck={false}
            onChange={({ target }) => setTiming({ ...timing, cron: target.value })}
          />
        </Field>
        <Field label="Time zone" error={timingError("time_zone")}>
          <Input
            list={zones}
            value={timing.time_zone}
            onChange={({ target }) => setTiming({ ...timing, time_zone: target.value })}
          />
        </Field>
        <datalist id={zones}>
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div className="row wrap">
        {Object.entries(USUAL).map(([label, cron]) => (
          <Button key={label} size="small" onClick={() => setTiming({ ...timing, cron })}>
            {label}
          </Button>
        ))}
      </div>
      {firings && (
        <Notice>
          <h3>{firings.in_words}</h3>
          <ol className="plain-list small" aria-label="Next firings">
            {firings.times.map((time) => (
              <li key={time}>{inZone(time, firings.time_zone)}</li>
            ))}
          </ol>
        </Notice>
      )}
      {variables.map((variable) => (
        <VariableField
          key={variable.name}
          variable={variable}
          value={values.get(variable.name) ?? ""}
          error={ofInputs.find(({ field }) => field === variable.name)?.message}
          onChange={(value) => setValues((latest) => new Map(latest).set(variable.name, value))}
        />
      ))}
      <Checkbox
        label="Start a run even if the last one has not ended"
        checked={overlap}
        onChange={({ target }) => setOverlap(target.checked)}
      />
      {save.error && !isShown && <Notice tone="danger">{save.error.message}</Notice>}
    </Dialog>
  );
}
