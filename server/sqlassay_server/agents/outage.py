"""A try that ended without an answer."""

RATE_LIMITED = "rate limited"
MAX_REPLY_BYTES = 2 * 1024 * 1024
# Each token of a stream may come in 200 bytes of framing.
MAX_STREAM_BYTES = 16 * 1024 * 1024


class Outage(Exception):
    """`summary` is a few words of our own. `detail` may be long, and may quote a secret."""

    def __init__(
        self,
        summary: str,
        detail: str = "",
        *,
        retry: bool = True,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(f"{summary}: {detail}" if detail else summary)
        self.summary = summary
        self.retry = retry
        self.retry_after = retry_after


class Unaskable(Outage):
    """This case cannot be put to the agent, though others may."""

    def __init__(self, detail: str) -> None:
        super().__init__("not asked", detail, retry=False)


class CutOff(Outage):
    """The reply hit a size limit, and would hit it again."""

    def __init__(self, detail: str) -> None:
        super().__init__("reply cut off", detail, retry=False)


def refuse_if_too_long(reply_size: int, longest: int = MAX_REPLY_BYTES) -> None:
    if reply_size > longest:
        raise CutOff(f"it is longer than {longest:,} bytes")
