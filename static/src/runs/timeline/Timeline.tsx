import { X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../ui/Button";
import { Checkbox } from "../../ui/Field";
import { Rows } from "./Rows";
import { Slider } from "./Slider";
import { useSchedule } from "./useSchedule";
import { useTimeline } from "./windingBack";
import "./timeline.css";

const KEYS = {
  critical: "Critical path",
  queue: "Queued",
  setback: "Failed attempt",
  question: "Waiting for a person",
};

export default function Timeline() {
  const schedule = useSchedule();
  const [criticalOnly, setCriticalOnly] = useState(false);
  return (
    <section className="timeline small" aria-label="Timeline">
      <div className="timeline-head row">
        <div className="row grow">
          {schedule.error && <span role="alert">{schedule.error.message}</span>}
          {Object.entries(KEYS).map(([kind, label]) => (
            <span key={kind} className="row muted roomy-only">
              <span className="timeline-bar" data-kind={kind} />
              {label}
            </span>
          ))}
        </div>
        <Checkbox
          label="Critical path only"
          checked={criticalOnly}
          onChange={(event) => setCriticalOnly(event.target.checked)}
        />
        <IconButton
          size="small"
          icon={X}
          label="Close the timeline"
          onClick={() => useTimeline.setState({ isOpen: false })}
        />
      </div>
      <Slider schedule={schedule} />
      <Rows schedule={schedule} criticalOnly={criticalOnly} />
    </section>
  );
}
