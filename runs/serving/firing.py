"""Starts the runs that schedules ask for. Every worker tries, and the database lets one succeed."""

import logging
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import InterfaceError, OperationalError, transaction

from editor.access import Access
from editor.api.errors import Refusal
from editor.graph.problems import UserError
from runs.clock import database_now
from runs.events import announce_control
from runs.models import Run, Schedule
from runs.serving.cron import Timetable
from runs.serving.publishing import Launch, plan_published, publication_of
from runs.worker.chores import off_the_loop

logger = logging.getLogger(__name__)


async def fire_schedules() -> None:
    for run in await off_the_loop(lambda: fire_due(database_now())):
        await announce_control(run)


def fire_due(now: datetime) -> list[Run]:
    due = list(Schedule.objects.filter(next_at__lte=now).order_by("next_at"))
    return [run for schedule in due if (run := fire(schedule, now))]


def fire(schedule: Schedule, now: datetime) -> Run | None:
    # Counted from now, so all the firings that were missed come to this one.
    later = Timetable(schedule.cron, ZoneInfo(schedule.time_zone)).after(now, 1)
    moved_on = {"next_at": later[0] if later else None, "last_at": now}
    unfired = Schedule.objects.filter(id=schedule.id, next_at=schedule.next_at)
    try:
        launch = plan(schedule)
        with transaction.atomic():  # The firing is used up if, and only if, its run is queued.
            if not unfired.update(**moved_on, skipped=""):
                return None
            run = launch()
            Schedule.objects.filter(id=schedule.id).update(last_run=run)
            return run
    except UserError as error:
        unfired.update(**moved_on, skipped=str(error))
    except (InterfaceError, OperationalError):
        raise  # It is still due when the database is back.
    except Exception as error:  # Or one broken schedule would hold up all those after it.
        logger.exception("Schedule %s could not start its run", schedule.id)
        unfired.update(**moved_on, skipped=f"The run could not be started: {error}")
    return None


def plan(schedule: Schedule) -> Launch:
    graph, user, last = schedule.graph, schedule.user, schedule.last_run
    if graph.deleted_at:
        raise Refusal("The graph was in the bin.")
    if not (user and user.is_active and graph.access_of(user) in Access.RUN.and_above()):
        raise Refusal("Whoever saved this schedule may no longer run the graph. Save it to make it yours.")
    if last and not last.finished_at and not schedule.overlap:
        raise Refusal(f"Its last run was still {last.status}.")
    return plan_published(publication_of(graph), schedule.inputs, user)
