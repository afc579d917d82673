from django.contrib.auth.models import User


def account_called(name: str) -> User | None:
    """People type names in any letter case."""
    name = User.normalize_username(name.strip())
    return User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
