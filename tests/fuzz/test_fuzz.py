from random import Random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_property_holds_of_seeded_inputs(name):
    target, random = TARGETS[name], Random(0)
    for _ in range(target.rounds):
        data = target.vary(random.choice(target.seeds), random)
        try:
            target.holds(data)
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise
