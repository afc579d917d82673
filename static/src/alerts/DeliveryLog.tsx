import { useGet } from "../api/queries";
import { Fold } from "../ui/Fold";
import { formatDate } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { StatusBadge } from "../ui/StatusBadge";
import { TimeAgo } from "../ui/TimeAgo";
import { ALERTS, type Delivery } from "./alerts";

export const REFRESH_MILLISECONDS = 3000;

export function DeliveryBadge({ delivery: { status, attempts } }: { delivery: Delivery }) {
  if (status === "delivered") return <StatusBadge status="completed" label="Delivered" />;
  if (status === "failed") return <StatusBadge status="failed" />;
  return <StatusBadge status="queued" label={attempts.length ? "Retrying" : "Sending"} />;
}

function DeliveryRow({ delivery }: { delivery: Delivery }) {
  const { text, created_at, attempts, due_at, status, body, id } = delivery;
  const title = (
    <span className="row grow delivery-title">
      <DeliveryBadge delivery={delivery} />
      <span className="grow">{text}</span>
      <span className="muted small delivery-time">
        <TimeAgo time={created_at} />
      </span>
    </span>
  );
  return (
    <li>
      <Fold title={title}>
        <ol className="small delivery-attempts">
          {attempts.map(({ at, text: outcome }) => (
            <li key={at}>
              <span className="muted">{formatDate(at)}</span> {outcome}
            </li>
          ))}
        </ol>
        <p className="muted small">
          {due_at && `The next attempt is due at ${formatDate(due_at)}. `}
          {status === "failed" && "It will not be tried again. "}
          Its id is <code>{id}</code>.
        </p>
        <pre className="delivery-body">{JSON.stringify(JSON.parse(body), null, 2)}</pre>
      </Fold>
    </li>
  );
}

export function DeliveryLog({ ruleId }: { ruleId: number }) {
  const log = useGet<Delivery[]>(`${ALERTS}${ruleId}/deliveries/`, { refetchInterval: REFRESH_MILLISECONDS });
  return (
    <Loaded query={log}>
      {(deliveries) =>
        deliveries.length ? (
          <ul className="plain-list delivery-log">
            {deliveries.map((delivery) => (
              <DeliveryRow key={delivery.id} delivery={delivery} />
            ))}
          </ul>
        ) : (
          <p className="muted">Nothing has been sent. Press Test to try the address.</p>
        )
      }
    </Loaded>
  );
}
