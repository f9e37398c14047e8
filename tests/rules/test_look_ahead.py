"""Looking ahead, and the limits that keep a move quick."""

import math
import random
from types import SimpleNamespace

import pytest

from tests.rules.maps import SQUARES, at, flee
from turn_undead.rules.fleeing import search
from turn_undead.rules.fleeing.distances import DistanceField, DistanceMap
from turn_undead.rules.fleeing.look_ahead import best_prospects
from turn_undead.rules.fleeing.routes import Threat
from turn_undead.rules.fleeing.terrain import Terrain
from turn_undead.rules.fleeing.token_graph import TokenGraph, WalkableMap
from turn_undead.rules.limits import BeyondLimit


def distance_map(distance, steps_away, gain_per_cost=1, rounding=0, greatest=math.inf):
    return SimpleNamespace(**locals())


@pytest.mark.parametrize("rounding", [0, 1])
def test_of_ends_that_lead_equally_far_the_first_is_chosen(rounding):
    for seed in range(300):
        chance = random.Random(seed)
        # The ends are 0 to 3. Steps lead to higher numbers, and gain no more than they cost.
        heights = [2] * 4 + sorted(chance.randrange(4, 11) / 2 for _ in range(10))
        steps = {
            here: [
                (there, cost)
                for there in range(max(here + 1, 4), 14)
                if (cost := chance.choice([1, 1.5, 2])) >= heights[there] - heights[here]
                if chance.random() < 0.35
            ]
            for here in range(14)
        }
        seen = [math.floor(each) for each in heights] if rounding else heights

        def prospects(here, budget=3, steps=steps, seen=seen):
            further = (
                prospects(there, budget - cost) for there, cost in steps[here] if cost <= budget
            )
            return max(further, default=seen[here])

        distances = distance_map(seen.__getitem__, steps.get, rounding=rounding, greatest=max(seen))
        assert best_prospects(distances, [0, 1, 2, 3], 3)[0] == max(range(4), key=prospects), seed


def passages(lengths, **bounds):
    """Positions 0, 1000 and so on each begin a passage in which every step gains a space."""

    def steps_away(here):
        passage, along = divmod(here, 1000)
        return [(here + 1, 1)] if along < lengths[passage] else []

    return distance_map(lambda here: here % 1000, steps_away, **bounds)


@pytest.mark.parametrize(("greatest", "walked"), [(math.inf, 20), (5, 5)])
def test_no_other_end_is_tried_once_the_first_has_led_as_far_as_any_could(greatest, walked):
    distances = passages([99, 99, 99], greatest=greatest)
    # The three ends, and only the first step from each of the others.
    assert best_prospects(distances, [0, 1000, 2000], budget=20) == (0, 3 + 2 + walked)


def test_an_earlier_end_is_given_up_once_it_cannot_lead_as_far():
    # From 0 a level passage leads on and on, and from 1000 one that gains with each step.
    distances = distance_map(lambda here: max(here - 1000, 0), lambda here: [(here + 1, 1)])
    # The two ends and twenty steps from the second. The first is tried for one step, twice.
    assert best_prospects(distances, [0, 1000], budget=20) == (1000, 2 + 20 + 1 + 2)


def test_an_earlier_end_that_leads_as_far_by_a_longer_way_is_chosen():
    # Both ends lead to 3, the first by way of 2.
    steps = {0: [(2, 1)], 1: [(3, 1)], 2: [(3, 1)], 3: []}
    distances = distance_map(lambda here: int(here == 3), steps.get)
    # All four positions are seen, and then the first end's three again.
    assert best_prospects(distances, [0, 1], budget=9) == (0, 4 + 3)


def test_a_search_among_several_clerics_allows_for_each_but_goes_by_the_nearest():
    graph = TokenGraph(WalkableMap(SQUARES, (0, 0, 500, 500), []), at(1, 1))
    fields = [DistanceField(abs, 1, rounding=1, greatest=9), DistanceField(abs, 5, greatest=20)]
    distances = DistanceMap(graph, fields)
    assert (distances.gain_per_cost, distances.rounding, distances.greatest) == (5, 1, 9)


@pytest.mark.parametrize(("dead_end", "chosen"), [(597, 1000), (598, 0)])
def test_looking_ahead_stops_after_600_spaces(dead_end, chosen):
    # After the two ends and all of the first passage comes the one step that leads farther.
    distances = passages([dead_end, 1], gain_per_cost=1000, greatest=700)
    distances.distance = lambda here: 700 if here == 1001 else here % 1000
    assert best_prospects(distances, [0, 1000], budget=900)[0] == chosen


def test_trying_an_earlier_end_again_stops_after_600_spaces_too():
    distances = distance_map(lambda here: int(here == 1000), lambda here: [(here + 1, 1)], 1, 0, 1)
    # The two ends and a step from each, and then the first end with 600 spaces beyond it.
    assert best_prospects(distances, [0, 1000], budget=900) == (1000, 4 + 1 + 600)


@pytest.fixture
def floods(monkeypatch):
    """How many spaces each flood of the map has measured."""
    measured = []
    walks_from = Terrain.walks_from

    def counting(*arguments):
        walks = walks_from(*arguments)
        measured.append(sum(map(math.isfinite, walks)))
        return walks

    monkeypatch.setattr(Terrain, "walks_from", counting)
    return measured


def test_the_map_is_measured_only_a_little_beyond_four_turns_flight(floods):
    flee(at(0, 0), at(1, 0), size=(200, 1))
    [spaces] = floods
    assert 2 + 4 * 6 <= spaces < 2 + 5 * 6


@pytest.mark.parametrize(("door_at", "count"), [(5, 2), (12, 1)])
def test_the_map_is_measured_again_only_for_a_door_that_is_within_a_move(floods, door_at, count):
    flee(at(0, 0), at(1, 0), walls=[(door_at, 0, door_at, 1, 0, "shut")], size=(20, 1))
    assert len(floods) == count


@pytest.mark.parametrize(("clerics", "count"), [([2], 1), ([0], 2), ([0, 2], 2)])
def test_ghosts_in_one_room_share_one_measure_of_its_floor(floods, clerics, count):
    threats = tuple(Threat(at(column, 0)) for column in clerics)
    options = {"walls": [(1, 0, 1, 1)], "size": (20, 1), "threats": threats, "incorporeal": True}
    flee(threats[0].body, at(3, 0), at(4, 0), at(5, 0), **options)
    assert len(floods) == count


def test_exactly_the_limit_of_400_000_positions_may_be_looked_at():
    work = search.WorkLimit()
    work.spend(399_999), work.spend(1)
    with pytest.raises(BeyondLimit, match="too many"):
        work.spend(1)


@pytest.fixture
def work(monkeypatch):
    """Each amount that has been counted towards the limit."""
    spent = []
    monkeypatch.setattr(search.WorkLimit, "spend", lambda _, positions: spent.append(positions))
    return spent


def test_measuring_the_map_counts_as_a_quarter_of_its_spaces(work):
    flee(at(0, 0), at(99, 99), size=(100, 100), feet=0)
    assert work[0] == pytest.approx(100 * 100 / 4, rel=0.1)


def test_each_space_that_is_tried_for_a_way_out_counts(work):
    # All of the east wall is six spaces from the cleric, and none of the map is farther.
    flee(at(0, 6), at(6, 6), size=(7, 13), feet=0)
    _the_map, *searches = work
    # The north and south walls are as far. The first and the last search try only the start.
    assert sum(searches) == 13 + 6 + 6 + 2


def test_in_the_open_only_the_spaces_that_could_lead_farthest_are_searched(work):
    flee(at(0, 20), at(12, 20), size=(60, 41))
    _the_map, this_turn, later_turns = work
    # Six steps eastwards cover a wedge of 49 spaces. Those beside it are seen, and no more.
    assert 49 <= this_turn <= 49 + 2 * 6
    # Thirteen ends tie, and the first leads on for 18 steps, with five to choose from at each.
    assert 13 + 18 <= later_turns <= 13 + 18 * 5
