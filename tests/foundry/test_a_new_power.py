"""A power that is written outside the package is played at the table on its own terms."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.test_preview import preview, stats
from tests.texts import TEXTS
from turn_undead.rules import catalogue
from turn_undead.rules.dice import Dice
from turn_undead.rules.powers import Area, Cost
from turn_undead.rules.saves import make_saves
from turn_undead.rules.sets.fifth_2014 import Fifth2014
from turn_undead.rules.verdict import Roll, RollsNeeded, Verdict

DAMAGE = Roll("damage", Dice(2, 6), public=True)
BURST = {"fields": {"power": "burst"}}


class Burst(Fifth2014):
    """2d6 damage within 15 feet, with a save for half. It costs a use of two features."""

    name = "burst"
    area = Area(15)
    costs = (Cost("channel_divinity"), Cost("spell", preferred="paladins_channel_divinity"))
    outcomes = ("destroyed", "damaged", "resisted")

    def decide(self, cleric, creatures, so_far, options):
        def judge(creature, total):
            return "resisted" if total >= cleric.dc else "damaged"

        if missing := so_far.missing(DAMAGE):
            return RollsNeeded(missing)
        saves = make_saves(creatures, so_far, judge)
        if not isinstance(saves, list):
            return saves
        damage = {"damaged": so_far[DAMAGE], "resisted": so_far[DAMAGE] // 2}
        results = [each.with_damage(damage[each.outcome]) for each in saves]
        return Verdict(results, dc=cleric.dc, damage=so_far[DAMAGE], spends=True)


@pytest.fixture
def cleric(game, monkeypatch):
    rules = catalogue.catalogue()["5e-2014"]
    with_burst = rules._replace(powers=(*rules.powers, Burst()))
    monkeypatch.setitem(catalogue.catalogue(), rules.name, with_burst)
    monkeypatch.setitem(TEXTS["Power"], "burst", "Radiant burst")
    monkeypatch.setitem(TEXTS["Deed"], "burst", "{name} blazes")
    game.configure(rule_set=rules.name)
    sheet = actors.dnd5e_cleric(uses=3)
    sheet["items"].append(actors.channel_divinity(1, "channel-divinity-paladin"))
    return game.cleric(sheet)


def test_it_has_its_own_area_and_hurts_those_that_flee(game, cleric):
    ghouls = game.row(4)
    game.click(cleric, 1, 20, 20, 20, fields={"power": "turn"})
    game.click(cleric, 6, 1, 1, 20, **BURST)
    assert list(map(game.hit_points, ghouls)) == [3, 3, 6, 9]
    assert game.public_card.title == "Gadriel blazes: 3 are hurt"
    assert "out of range" in game.gm_card.section("left_out")[0]


def test_every_cost_is_paid_and_given_back(game, cleric):
    game.row(1)
    before = game.snapshot()
    game.click(cleric, 2, 1, **BURST)
    items = game.world.documents[game.actor_uuid(cleric)]["items"]
    assert [item["system"]["uses"]["spent"] for item in items[-2:]] == [1, 1]
    assert "The GM can allow it" in game.click(cleric, **BURST).message
    game.undo()
    assert game.snapshot() == before


def test_overruling_keeps_the_damage_short_of_killing(game, cleric):
    [ghoul] = game.row(1)
    game.click(cleric, 12, 1, **BURST)
    assert game.states([ghoul]) == ["dead"]
    attempt = game.gm_card.flag["id"]
    game.send("overrule", attempt=attempt, tokens=[id_of(ghoul)]).reply("damaged")
    assert (game.states([ghoul]), game.hit_points(ghoul)) == ([""], 1)


def test_its_odds_are_an_estimate_and_not_those_of_turn_undead(game, cleric):
    game.row(3)
    form = preview(game, cleric, power="burst")
    assert "This is an estimate" in form["notes"][1]
    # A ghoul of 9 hit points dies if it fails, 12 times in 20, and 2d6 come to 9, 10 times in 36.
    assert stats(form)["Destroyed, on average"] == pytest.approx(3 * 12 / 20 * 10 / 36, abs=0.1)
    assert stats(form)["Damaged, on average"] == pytest.approx(2.5, abs=0.1)
