from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


def back_up_first(plan: list[Any], **_: Any) -> None:
    if plan:
        from swarm_site.backup.making import back_up_before_migrating

        back_up_before_migrating()


class SiteConfig(AppConfig):
    name = "swarm_site"

    def ready(self) -> None:
        # The signal comes once for each app, and from `manage.py migrate` too.
        pre_migrate.connect(back_up_first, sender=apps.get_app_config("runs"))
