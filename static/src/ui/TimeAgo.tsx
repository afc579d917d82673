import { useEffect, useState } from "react";
import { formatAgo, formatDate } from "./format";

/** The time, renewed at this interval. With null it stands still. */
export function useNow(intervalMilliseconds: number | null) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (intervalMilliseconds === null) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), intervalMilliseconds);
    return () => clearInterval(timer);
  }, [intervalMilliseconds]);
  return Date.now();
}

export function TimeAgo({ time }: { time: string }) {
  return (
    <time dateTime={time} title={formatDate(time)}>
      {formatAgo(time, useNow(30_000))}
    </time>
  );
}
