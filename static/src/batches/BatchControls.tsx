import { useMutation } from "@tanstack/react-query";
import { Download, Pause, Play, RotateCcw, Square } from "lucide-react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { RaiseBudget } from "../cost/RaiseBudget";
import { may } from "../people/access";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Tooltip } from "../ui/Tooltip";
import { toastError } from "../ui/toasts";
import { type Batch, countOf } from "./batch";

type Action = "pause" | "cancel" | "resume" | "retry";

export function BatchControls({ batch: { id, status, variants, access } }: { batch: Batch }) {
  const path = `batches/${id}/`;
  const control = useMutation({
    mutationFn: ({ action, ...body }: { action: Action; usd_budget?: number }) =>
      api.post(`${path}${action}/`, body),
    onSuccess: () => refresh(path),
    onError: (error) => error.code === "budget_spent" || toastError(error),
  });
  const does = (action: Action) => ({
    busy: control.isPending && control.variables.action === action,
    onClick: () => control.mutate({ action }),
  });
  const running = status === "running";
  const stopped =
    ["paused", "cancelled"].includes(status) || (!running && countOf(variants, "cancelled") > 0);
  const download = (suffix: string) => () => location.assign(`/api/${path}results.${suffix}`);
  const exports = (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem onSelect={download("xlsx")}>Excel workbook</MenuItem>
      <MenuItem onSelect={download("csv")}>CSV</MenuItem>
    </Menu>
  );
  if (!may({ access }, "run")) return exports;
  return (
    <>
      {exports}
      {countOf(variants, "failed") > 0 && (
        <Tooltip label="Each goes on from where it failed. Finished calls are kept.">
          <Button icon={RotateCcw} {...does("retry")}>
            Retry failed rows
          </Button>
        </Tooltip>
      )}
      {status !== "completed" && status !== "cancelled" && (
        <Button variant="danger" icon={Square} {...does("cancel")}>
          Cancel
        </Button>
      )}
      {running && (
        <Button icon={Pause} {...does("pause")}>
          Pause
        </Button>
      )}
      {stopped && (
        <Button variant="primary" icon={Play} {...does("resume")}>
          Resume
        </Button>
      )}
      {control.error?.code === "budget_spent" && (
        <RaiseBudget
          of="batch"
          reason={control.error.message}
          dollars={Number(control.error.body.usd_used)}
          onRaise={({ usd_budget }) =>
            control.mutate({ action: control.variables?.action ?? "resume", usd_budget })
          }
          onClose={control.reset}
        />
      )}
    </>
  );
}
