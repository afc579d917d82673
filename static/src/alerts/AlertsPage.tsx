import { useMutation } from "@tanstack/react-query";
import { Bell, BellOff, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import { Page } from "../app/Page";
import { type GraphListing, titleOfGraph } from "../home/graphs";
import { Button } from "../ui/Button";
import { ConnectionRow } from "../ui/ConnectionRow";
import { EmptyState } from "../ui/EmptyState";
import { Fold } from "../ui/Fold";
import { Loaded } from "../ui/Loading";
import { MenuItem } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { toastError } from "../ui/toasts";
import { ALERTS, type AlertRule, type Delivery, describeCondition } from "./alerts";
import { DeliveryBadge, DeliveryLog, REFRESH_MILLISECONDS } from "./DeliveryLog";
import { RuleDialog } from "./RuleDialog";
import "./alerts.css";

function RuleRow({ rule, graphs }: { rule: AlertRule; graphs: GraphListing[] }) {
  const [isEditing, setEditing] = useState(false);
  const { id, name, graph_id, condition, enabled, host, last_delivery } = rule;
  const path = `${ALERTS}${id}/`;
  const outcome = { onSuccess: () => refresh(ALERTS), onError: toastError };
  const test = useMutation({ mutationFn: () => api.post<Delivery>(`${path}test/`), ...outcome });
  const remove = useMutation({ mutationFn: () => api.delete(path), ...outcome });
  const toggle = useMutation({
    mutationFn: () => api.put(path, { name, graph_id, condition, enabled: !enabled }),
    ...outcome,
  });
  const edit = () => {
    test.reset();
    setEditing(true);
  };
  const graph = graphs.find((each) => each.id === graph_id);
  const where = graph ? titleOfGraph(graph) : graph_id ? "A graph that is gone" : "Every graph";

  return (
    <ConnectionRow
      name={name}
      badges={
        <>
          {!enabled && <span className="badge">Off</span>}
          {last_delivery && <DeliveryBadge delivery={last_delivery} />}
        </>
      }
      facts={[describeCondition(condition), where, `To ${host}`]}
      test={test}
      menu={{
        onEdit: edit,
        items: (
          <MenuItem icon={enabled ? BellOff : Bell} onSelect={() => toggle.mutate()}>
            {enabled ? "Turn off" : "Turn on"}
          </MenuItem>
        ),
        remove,
        removalWarning: "Its address, secret and deliveries are erased.",
      }}
    >
      {test.data && (
        <Notice tone={test.data.status === "delivered" ? "success" : "danger"}>
          {test.data.attempts[0]?.text}
        </Notice>
      )}
      <Fold title="Deliveries">
        <DeliveryLog ruleId={id} />
      </Fold>
      {isEditing && <RuleDialog saved={rule} graphs={graphs} onClose={() => setEditing(false)} />}
    </ConnectionRow>
  );
}

export default function AlertsPage() {
  const rules = useGet<AlertRule[]>(ALERTS, { refetchInterval: REFRESH_MILLISECONDS });
  const graphs = useGet<GraphListing[]>("graphs/");
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add rule
    </Button>
  );
  const listed = (list: AlertRule[], known: GraphListing[]) =>
    list.length ? (
      <section className="stack">
        <ul className="card-list plain-list">
          {list.map((rule) => (
            <RuleRow key={rule.id} rule={rule} graphs={known} />
          ))}
        </ul>
        <p className="muted small">
          Your rules watch the real runs that you may see. Rehearsals and replays raise no alerts.
        </p>
      </section>
    ) : (
      <EmptyState icon={Bell} title="You have no alert rules" actions={add}>
        Get a signed webhook when an approval waits, an agent's calls fail, a run is unusually slow or a
        budget is reached.
      </EmptyState>
    );

  return (
    <Page title="Alerts" actions={add}>
      <Loaded query={rules}>
        {(list) => <Loaded query={graphs}>{(known) => listed(list, known)}</Loaded>}
      </Loaded>
      {isAdding && <RuleDialog graphs={graphs.data ?? []} onClose={() => setAdding(false)} />}
    </Page>
  );
}
