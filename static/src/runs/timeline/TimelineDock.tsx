import { ChartGantt } from "lucide-react";
import { lazy, Suspense } from "react";
import { IconButton } from "../../ui/Button";
import { useTimeline } from "./windingBack";

const Timeline = lazy(() => import("./Timeline"));

export function TimelineDock() {
  return <Suspense>{useTimeline(({ isOpen }) => isOpen) && <Timeline />}</Suspense>;
}

export function TimelineButton() {
  const isOpen = useTimeline((state) => state.isOpen);
  return (
    <IconButton
      icon={ChartGantt}
      label="Timeline"
      aria-pressed={isOpen}
      onClick={() => useTimeline.setState({ isOpen: !isOpen })}
    />
  );
}
