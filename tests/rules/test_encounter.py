"""Which combat an attempt belongs to."""

import pytest

from turn_undead.rules.encounter import Fight, fight_of, is_running

TWELVE_HOURS = 12 * 3600


@pytest.mark.parametrize(
    ("has_a_token_here", "seconds", "runs"),
    [(False, TWELVE_HOURS - 1, True), (False, TWELVE_HOURS, False), (True, 10**9, True)],
)
def test_a_combat_elsewhere_runs_for_twelve_hours(has_a_token_here, seconds, runs):
    assert is_running(has_a_token_here, seconds) is runs


def test_the_targets_decide_then_the_combat_joined_then_the_cleric_then_the_newest():
    in_order = [
        Fight("both targets", {"ghoul", "wight"}, created=1),
        Fight("joined", {"ghoul"}, created=2),
        Fight("the cleric's", {"ghoul", "cleric"}, created=3),
        Fight("newer", {"ghoul"}, created=5),
        Fight("older", {"wight"}, created=4),
        Fight("only the cleric", {"cleric"}, created=6),
    ]
    others = Fight("of others", {"ogre"}, created=7)
    for place, expected in enumerate([*in_order, None]):
        fights = [others, *reversed(in_order[place:])]
        assert fight_of(fights, "cleric", {"ghoul", "wight"}, "joined") == expected
    assert fight_of([others], "cleric", {"ghoul"}, others.id) == others
