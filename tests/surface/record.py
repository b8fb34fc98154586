"""Append what is new in the surface to its record: python -m tests.surface.record"""

import tempfile

from tests.support.days import stay_clear_of_midnight
from tests.support.world import World
from tests.surface import facts
from tests.surface.doors import DOORS


def main():
    for door, observe in DOORS.items():
        stay_clear_of_midnight()
        with tempfile.TemporaryDirectory() as folder:
            new = facts.added(facts.read(door), observe(World(folder)))
        facts.append(door, new)
        print(f"{door}: {len(new)} added")


if __name__ == "__main__":
    main()
