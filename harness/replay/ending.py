"""How a script's process ended."""

import signal
from collections.abc import Iterable

from pydantic import BaseModel

from harness.catalog.symptom import TIMEOUT, Symptom
from harness.results.schema import Error


class Ending(BaseModel, frozen=True):
    # Negative for a signal; None if it ran out of time.
    status: int | None
    # The uncaught exception, then its causes and contexts.
    chain: list[Error]
    log: str
    seconds: float

    @property
    def errors(self) -> list[Error]:
        """Everything that went wrong, the first to be shown first. Empty only on success."""
        if self.status == 0:
            return []
        if self.status is None:
            return [*self.chain, Error(type=TIMEOUT, message=f"still running after {self.seconds:.0f} s")]
        if self.status < 0:
            number = -self.status
            name = signal.Signals(number).name if number in list(signal.Signals) else f"SIG{number}"
            return [*self.chain, Error(type=name, message=signal.strsignal(number) or "")]
        return self.chain or [Error(type="SystemExit", message=f"exit status {self.status}")]

    def showing(self, symptoms: Iterable[Symptom]) -> Error | None:
        return next((e for s in symptoms for e in self.errors if s.matches(e.type, e.message)), None)

    @property
    def machine_fault(self) -> Error | None:
        """An ending that says more about this machine than about the versions."""
        exhausted = ("No space left on device", "Disk quota exceeded")
        faults = (
            e for e in self.errors if e.type == "SIGKILL" or any(text in e.message for text in exhausted)
        )
        return next(faults, None)
