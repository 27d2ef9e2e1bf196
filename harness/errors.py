"""Every failure that Compatrix expects. The command line turns them into a message and an exit status."""


class CompatrixError(Exception):
    """A failure with a message for the user, and perhaps a hint and a tool's output."""

    exit_status = 3

    def __init__(self, message: str, *, hint: str = "", log: str = "") -> None:
        super().__init__(message)
        self.hint = hint
        self.log = log


class InputError(CompatrixError):
    """Bad usage or a bad file."""

    exit_status = 2


class Incomplete(CompatrixError):
    """Our side failed, so nothing was learnt about the versions."""


class Unbuildable(CompatrixError):
    """These versions cannot be installed together."""


class Conflict(Unbuildable):
    """The requirements exclude each other, among the releases of any date."""


class BuildFailed(Unbuildable):
    """They resolve, but a source release among them does not build."""


class Unavailable(CompatrixError):
    """This machine lacks something that the work needs."""
