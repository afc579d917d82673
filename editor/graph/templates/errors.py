class TemplateError(Exception):
    """The message is the end of a sentence that starts "The prompt …"."""

    code = "template_error"

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class BadSyntax(TemplateError):
    code = "template_syntax"


class Runaway(TemplateError):
    code = "template_runaway"


class NoSuchField(TemplateError):
    code = "unknown_field"


class Forbidden(TemplateError):
    """It reaches for something that no input could make available."""

    code = "template_forbidden"
