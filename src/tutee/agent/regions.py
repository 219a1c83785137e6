"""Regions: patches of the table that have a name and a front, such as a place mat."""

from __future__ import annotations

from dataclasses import asdict

from tutee.agent.base import Part
from tutee.errors import BadInput, Unknown
from tutee.goals.facts import Region
from tutee.grasping.typed_numbers import read_numbers
from tutee.language.references import parse_reference
from tutee.memory.records import Payload
from tutee.names import canonical_name

KIND = "region"
FARTHEST = 3.0  # metres; more is taken for a mistake of units


class Regions(Part):
    def teach_region(
        self, name: str, x: float, y: float, width: float, height: float, yaw_deg: float = 0.0
    ) -> Region:
        """Its centre and sides in metres. Teaching a name again replaces the region."""
        if not isinstance(parse_reference(name), str):
            raise BadInput("bad_name", f"{name!r} would mean an object. Name the region in words.")
        numbers = read_numbers([x, y, width, height, yaw_deg])
        if (
            numbers is None
            or len(numbers) != 5
            or max(abs(numbers[:4])) > FARTHEST
            or min(numbers[2:4]) <= 0
        ):
            raise BadInput(
                "bad_region",
                f"A region is X,Y,W,H in metres, each at most {FARTHEST:g}, with W and H above 0.",
            )
        region = Region(canonical_name(name), *numbers.tolist())
        with self.memory.change(f"teach the region {region.name}") as change:
            change.remove(record.id for record in self.memory.records(KIND, region.name))
            patch = {key: value for key, value in asdict(region).items() if key != "name"}
            change.add(KIND, region.name, "patch", Payload(patch))
        return region

    def list_regions(self) -> list[Region]:
        regions = [Region(record.name, **record.data) for record in self.memory.records(KIND)]
        return sorted(regions, key=lambda region: region.name)

    def forget_region(self, name: str) -> None:
        with self.memory.change(f"forget the region {canonical_name(name)}") as change:
            change.forget(KIND, canonical_name(name))

    def region(self, name: str) -> Region:
        regions = {region.name: region for region in self.list_regions()}
        if name not in regions:
            raise Unknown(KIND, name, regions, "Teach it with `tutee region teach`.")
        return regions[name]
