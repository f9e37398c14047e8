"""Who stands where, and so which spaces a creature may pass through or end in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turn_undead.rules.fleeing.grid import Body, Grid, Point
from turn_undead.rules.fleeing.token_graph import TokenGraph, WalkableMap

SCENERY_SPACES = 100
"""A token that is wider than this is part of the map, and hinders nobody."""
REACH_FEET = 5.01


class Occupant(NamedTuple):
    """A token on the map."""

    id: str
    body: Body
    side: int | None
    """None for the dead, who hinder nobody but are not stood upon."""


class Crowd:
    """The spaces that tokens occupy, kept up to date as the runners move one by one."""

    def __init__(self, ground: WalkableMap, occupants: Sequence[Occupant]) -> None:
        self._grid = ground.grid
        self._occupants = [
            each for each in occupants if self._grid.spaces_across(each.body) <= SCENERY_SPACES
        ]
        self._spaces = {each.id: set(ground.spaces_under(each.body)) for each in self._occupants}
        self._heights = {each.id: self._height_of(each.body) for each in self._occupants}

    def in_the_way_of(self, runner: Occupant, graph: TokenGraph) -> tuple[set[int], set[int]]:
        """The positions that a runner may not end in, and those that it may not even enter."""
        taken: set[int] = set()
        barred: set[int] = set()
        for other in self._level_with(runner):
            taken |= self._spaces[other.id]
            if other.side not in (runner.side, None):
                barred |= self._spaces[other.id]
        return graph.meeting(taken), graph.meeting(barred)

    def move(self, id: str, spaces: Sequence[int]) -> None:
        self._spaces[id] = set(spaces)

    def _level_with(self, runner: Occupant) -> Iterator[Occupant]:
        bottom, top = self._heights[runner.id]
        own = self._spaces[runner.id]
        for other in self._occupants:
            other_bottom, other_top = self._heights[other.id]
            # A larger token that it stands within, such as a ship, is its floor.
            is_aboard = own < self._spaces[other.id]
            is_at_its_height = other_bottom < top and bottom < other_top
            if other.id != runner.id and is_at_its_height and not is_aboard:
                yield other

    def _height_of(self, body: Body) -> tuple[float, float]:
        return body.elevation, body.elevation + self._grid.spaces_tall(body) * self._grid.distance


def leaves_reach_at(grid: Grid, runner: Body, path: Sequence[Point], foe: Body) -> int | None:
    """The index in a path, of top-left corners, at which a runner first leaves a foe's reach."""
    was_within = False
    for index, (x, y) in enumerate(path):
        feet = grid.feet_between(runner._replace(x=x, y=y), foe, nearest_spaces=True)
        if feet <= REACH_FEET:
            was_within = True
        elif was_within:
            return index
    return None
