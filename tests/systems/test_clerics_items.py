"""What a cleric wears or has is applied once, or else named."""

import pytest

from standin import actors
from tests.clerics import EARTH, GLORY, IMPROVED, PHYLACTERY, SUN, cleric, gear, stock
from tests.rules.playing import power_of
from turn_undead.english import english
from turn_undead.rules.dice import Dice
from turn_undead.systems.clerics_items import speaks_of_turning
from turn_undead.systems.overrides import overridden

ROD = stock("Rod of Restless Death", "equipment")
RELIC = "When you use Turn Undead, the DC rises by 2."


def change(amount, target="turnUndeadDiceTotal"):
    return {"changes": [[str(amount), "misc", target, "untyped"]]}


def figures(sheet, power="turn", **overrides):
    """The level, what is added to the check, and what is not applied."""
    facts = overridden(actors.facts_of(sheet), overrides, "actor")
    power = power_of("d20", power)
    made = power.cleric(facts)
    return made.level, made.casting.bonus.flat, power.not_applied(facts)


DESECRATE = stock("Desecrate Aura", "aura", active=True, **change(-3))
UNWORN = gear("Phylactery of Undead Turning", equipped=False)
ALTAR = gear(DESECRATE["name"], "aura", active=True, **change(-6))
UNTRAINED = actors.item("class", "Paladin", levels=0, turnUndeadLevelFormula="@level - 3")
OWN_CHANGE = gear("Improved Turning", "feat", **change(1))


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (cleric(IMPROVED, PHYLACTERY, SUN, stock("Extra Turning")), (12, 2, [])),
        (cleric(PHYLACTERY, PHYLACTERY), (11, 2, [])),
        (cleric(UNWORN), (7, 2, [])),
        (cleric(gear("Invulnerable Coat")), (11, 2, [])),
        (cleric(gear("Invulnerable Coat", melded=True)), (7, 2, [])),
        (cleric(OWN_CHANGE, sheets_level=8), (8, 2, [])),
        (cleric(gear("Relic", says=RELIC, **change("@x")), sheets_level=9), (9, 2, [])),
        (cleric(DESECRATE, sheets_level=4), (7, -1, [])),
        (cleric(DESECRATE, DESECRATE, sheets_level=4), (7, -1, [])),
        (cleric(DESECRATE, OWN_CHANGE, sheets_level=5), (8, -1, [])),
        (cleric(DESECRATE, DESECRATE, OWN_CHANGE, sheets_level=2), (8, -1, [])),
        (cleric(feats=["Improved Turning (Cleric)", "Domain: Glory"]), (8, 4, [])),
        (cleric(feats=["Improved Turning Resistance"]), (7, 2, ["Improved Turning Resistance"])),
        (cleric(DESECRATE, level=2, sheets_level=-1), (2, -1, [])),
        (cleric(gear("Desecrate", "aura", says=RELIC, **change(-3))), (7, 2, [])),
        (cleric(GLORY, stock("Circlet of Persuasion", "equipment")), (7, 7, [])),
        (cleric(ROD, EARTH), (7, 2, ["Earth Domain"])),
        (cleric(level=0, sheets_level=5), (5, 2, [])),
        (cleric(level=0, sheets_level=1), (1, 2, [])),
        (cleric(sheets_level=5), (7, 2, [])),
        (cleric(UNTRAINED), (7, 2, [])),
        (cleric(OWN_CHANGE, IMPROVED, sheets_level=8), (8, 2, [])),
        (cleric(OWN_CHANGE, sheets_level=7), (8, 2, [])),
        (cleric(OWN_CHANGE, sheets_level=0), (8, 2, [])),
        (cleric(gear("Curse", **change(-1)), sheets_level=6), (6, 2, [])),
        (cleric(gear("Gift", **change("max(1, 2)"))), (9, 2, [])),
        (cleric(DESECRATE, ALTAR, OWN_CHANGE, sheets_level=2), (8, -4, [])),
        (cleric(DESECRATE, level=0, sheets_level=2), (5, -1, [])),
        (cleric(gear("Charm", "loot", RELIC)), (7, 2, ["Charm"])),
        (cleric(gear("Gift", "feat", **change(3)), level=0, sheets_level=3), (3, 2, [])),
    ],
)
def test_each_thing_counts_once(sheet, expected):
    assert figures(sheet) == expected


def test_a_circlet_with_a_change_of_its_own_is_in_the_sheets_modifier():
    sheet = cleric(gear("Circlet of Persuasion", **change(3, "chaChecks")))
    sheet["system"]["abilities"]["cha"]["checkMod"] = 3 - 2
    assert figures(sheet) == (7, 3, [])


@pytest.mark.parametrize(("ranks", "check"), [(4, 2), (5, 4)])
def test_five_ranks_in_religion_add_two(ranks, check):
    sheet = cleric()
    sheet["system"]["skills"] = {"kre": {"rank": ranks}}
    assert figures(sheet) == (7, check, [])


def test_glory_adds_a_d6_to_the_pool_and_mastery_commands_ten_times_the_level():
    facts = actors.facts_of(cleric(GLORY, stock("Undead Mastery")))
    assert [boost.dice for boost in facts.boosts_to("pool", "turn")] == [(Dice(1, 6),)]
    assert facts.added_to("command") == 10


def test_the_rod_helps_only_to_rebuke_and_glory_only_to_turn():
    assert figures(cleric(ROD, GLORY), "rebuke") == (11, 2, [])


@pytest.mark.parametrize(("levels", "own", "expected"), [(2, 1, 1), (5, 0, 3), (5, 2, 5)])
def test_a_blackguard_counts_as_two_levels_lower(levels, own, expected):
    calling = actors.item("class", "Blackguard", levels=levels, turnUndeadLevelFormula="0")
    assert figures(cleric(calling, level=own), "rebuke")[0] == expected


def test_a_level_from_the_gm_replaces_the_classes_and_bonuses_still_add():
    facts = overridden(actors.facts_of(cleric(IMPROVED)), {"level": 3, "level_bonus": 2}, "actor")
    power = power_of("d20")
    assert list(map(english, power.sums(facts, power.cleric(facts)))) == [
        "Level 6: level 3, Improved Turning +1, and your ruling +2."
    ]


def test_a_change_of_an_items_own_still_adds_to_a_level_from_the_gm():
    assert figures(cleric(OWN_CHANGE, sheets_level=8), level=3)[0] == 4


def test_what_other_rules_have_no_place_for_is_named():
    facts = actors.facts_of(cleric(IMPROVED, GLORY, SUN))
    power = power_of("bx")
    assert (power.level_of(facts), power.not_applied(facts)) == (8, ["Glory Domain", "Sun Domain"])


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        (actors.dnd5e_cleric(), "equipment"),
        (actors.ose_cleric(), "weapon"),
        (actors.basic_fantasy_cleric(), "armor"),
        (actors.shadowdark_priest(), "Basic"),
        (actors.ars_cleric(), "item"),
    ],
)
def test_a_relic_is_named_in_any_game_and_the_feature_and_the_symbol_are_not(sheet, kind):
    items = [
        gear("Holy Symbol of Dawn", kind, RELIC),
        gear("Ring of Turn Undead", kind),
        gear("Ring of Spell Turning", kind, "On your turn, you can turn the spell back."),
        gear("Holy symbol", kind, "It is used for turning undead."),
        gear("Turning the Undead", kind, RELIC),
        gear("Channel Divinity: Turn Undead (1/rest)", kind, RELIC),
    ]
    facts = actors.facts_of(sheet | {"items": sheet["items"] + items})
    assert power_of("save").not_applied(facts) == ["Holy Symbol of Dawn", "Ring of Turn Undead"]


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("Icon", "Gain a +2 bonus on turn checks."),
        ("Icon", "It grants a +2 bonus to turn attempts."),
        ("Icon", "+1 to turning."),
        ("Ring", "You turn as if you were two levels higher."),
        ("Mote", "Undead have disadvantage on saves against effects that turn them."),
        ("Icon", "Gain a +2 bonus on rebuking checks."),
        ("Icône", "Elle aide au renvoi des morts-vivants."),
        ("Empower Turning", ""),
        ("Verbessertes Vertreiben", ""),
    ],
)
def test_people_speak_of_turning_in_many_ways(name, says):
    assert figures(cleric(gear(name, "feat", says)))[2] == [name]


@pytest.mark.parametrize(
    "item",
    [
        {"type": "Spell", "name": "Ward", "excerpts": [RELIC]},
        {"type": "feat", "name": "Begone", "id": "turn-undead", "excerpts": [RELIC]},
        {"type": "feat", "name": "Divine Might", "excerpts": ["Prerequisite: turn undead."]},
        {"type": "feat", "name": "Bouclier", "excerpts": ["Il arrête les morts-vivants."]},
    ],
)
def test_a_spell_the_feature_itself_and_a_prerequisite_change_no_turning(item):
    assert not speaks_of_turning(item)
