import { useGet } from "../api/queries";
import type { Schemas } from "../api/types";

export type Service = Schemas["Service"];
export type Schedule = Schemas["ScheduleDetail"];

export const publicationPath = (graphId: string) => `graphs/${graphId}/publication/`;
export const schedulesPath = (graphId: string) => `graphs/${graphId}/schedules/`;

export const useService = (graphId: string) => useGet<Service>(publicationPath(graphId));

/** As the clocks there show it. A zone that the browser lacks falls back to the reader's own, which is named. */
export function inZone(time: string, timeZone?: string): string {
  const parts = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  try {
    const clock = { hour: "2-digit", minute: "2-digit", timeZoneName: "short", timeZone } as const;
    return new Date(time).toLocaleString(undefined, { ...parts, ...clock });
  } catch {
    return inZone(time);
  }
}
