"""When a cron expression fires."""

import itertools
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from editor.graph.problems import GraphError, Problem, Suggestions, quoted

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


@cache
def time_zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


def refusal(field: str, message: str) -> GraphError:
    return GraphError([Problem(message=message, code="bad_schedule", field=field)])


@dataclass
class Timetable:
    cron: str
    zone: ZoneInfo

    @classmethod
    def read(cls, cron: str, time_zone: str) -> "Timetable":
        if (zone := time_zones().get(time_zone.strip().lower())) is None:
            hint = (
                Suggestions().nearest(time_zone, time_zones().values()) or " Name one such as Europe/Paris."
            )
            raise refusal("time_zone", f"There is no time zone {quoted(time_zone)}.{hint}")
        fields = NICKNAMES.get(cron.strip().lower(), cron).split()
        if len(fields) != 5:
            raise refusal(
                "cron", "A schedule has five fields: minute, hour, day of the month, month and weekday."
            )
        timetable = cls(" ".join(fields), ZoneInfo(zone))
        try:
            fires = timetable.after(datetime.now(UTC), 1)
        except CronSimError as error:
            raise refusal("cron", f"{error} in {quoted(cron)}.") from None
        if not fires:
            raise refusal("cron", f"No date matches {quoted(cron)}.")
        return timetable

    def after(self, moment: datetime, count: int) -> list[datetime]:
        times = (time.astimezone(UTC) for time in CronSim(self.cron, moment.astimezone(self.zone)))
        # Asked in the hour that the clocks repeat, CronSim offers a time from its first pass, which is over.
        return list(itertools.islice((time for time in times if time > moment), count))

    def in_words(self) -> str:
        return CronSim(self.cron, datetime.now(UTC)).explain()
