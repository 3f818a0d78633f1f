"""What a batch did, as it is reported."""

from typing import NamedTuple


class Outcome(NamedTuple):
    subject: str
    """entity, relationship, event, pattern, feedback, false-positive or note."""
    action: str
    """created, updated or skipped."""
    id: str
    detail: str
