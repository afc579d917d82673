import { Pause, Play } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { IconButton } from "../../ui/Button";
import { formatDuration } from "../../ui/format";
import type { Schedule } from "./useSchedule";
import { stateAt, useTimeline } from "./windingBack";

const NOTCHES = 500;
/** A run plays at its own pace, unless that is too quick to see or too slow to sit through. */
const PLAY_MILLISECONDS = { shortest: 4000, longest: 20_000 };

export function Slider({ schedule: { spans, holdups, total } }: { schedule: Schedule }) {
  // No time means the present, which moves on while the run does.
  const [time, setTime] = useState<number>();
  const [isPlaying, setPlaying] = useState(false);
  useEffect(() => {
    if (time === undefined) return;
    const past = (id: string) => {
      const span = spans.get(id);
      return span && stateAt(span, holdups.get(id) ?? [], time);
    };
    useTimeline.setState({ past });
  }, [time, spans, holdups]);
  const isPast = time !== undefined;
  useEffect(() => (isPast ? () => useTimeline.setState({ past: undefined }) : undefined), [isPast]);

  const advance = useEffectEvent((milliseconds: number) => {
    const { shortest, longest } = PLAY_MILLISECONDS;
    const next = (time ?? 0) + (milliseconds * total) / Math.min(Math.max(total, shortest), longest);
    setTime(next < total ? next : undefined);
    setPlaying(next < total);
  });
  useEffect(() => {
    if (!isPlaying) return;
    let before = performance.now();
    let frame = requestAnimationFrame(function step(now) {
      advance(Math.max(0, now - before));
      before = now;
      frame = requestAnimationFrame(step);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying]);

  const share = (time ?? total) / total;
  const reading = `${isPast ? `${formatDuration(time)} of ` : ""}${formatDuration(total)}`;
  return (
    <>
      <div className="timeline-line timeline-slider">
        <div className="row">
          <IconButton
            size="small"
            icon={isPlaying ? Pause : Play}
            label={isPlaying ? "Stop playing" : "Play the run on the canvas"}
            onClick={() => setPlaying(!isPlaying)}
          />
          <span className={isPast ? "badge accent" : "muted"}>
            {isPast ? `Canvas at ${reading}` : reading}
          </span>
        </div>
        <div className="timeline-track">
          <input
            type="range"
            aria-label="Moment shown on the canvas"
            aria-valuetext={reading}
            max={NOTCHES}
            value={Math.round(share * NOTCHES)}
            onChange={({ target: { valueAsNumber: notch } }) => {
              setPlaying(false);
              setTime(notch < NOTCHES ? (notch / NOTCHES) * total : undefined);
            }}
          />
        </div>
      </div>
      {isPast && (
        <div className="timeline-line timeline-cursor-lane" aria-hidden>
          <div className="timeline-track">
            <span className="timeline-cursor" style={{ left: `${100 * share}%` }} />
          </div>
        </div>
      )}
    </>
  );
}
