"""How well a case tells a plausible mistake from a right answer."""

from dataclasses import dataclass

from sqlassay_server.model.finding import Finding

WEAK = "weak"


@dataclass(frozen=True, slots=True)
class Strength:
    # The mistakes that ran, and that could change a result.
    tried: int = 0
    # One for each that passed.
    findings: tuple[Finding, ...] = ()
    # Why some or all were not tried.
    note: str = ""

    @property
    def caught(self) -> int:
        return self.tried - len(self.findings)
