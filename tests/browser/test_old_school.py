"""The one-roll rule sets, in the old-school systems."""

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.standin.table import until


@pytest.fixture
def ose(set_table):
    return set_table(system="ose", system_version="2.1.0")


@actors.needs_real_actors
def test_an_ose_cleric_turns_a_mixed_group_of_real_monsters_in_one_click(ose):
    cleric = ose.cleric(actors.ose_cleric(level=4))
    names = ["wight", "ghoul", "zombie", "skeleton", "mummy", "goblin", "shadow", "bat-giant-vampire"]
    monsters = [ose.monsters(1, actors.real(f"ose/{name}"))[0] for name in names]
    gm, player = ose.join(), ose.join("player")
    gm.load_dice(8, 8)
    player.turn_in_one_click(cleric)
    assert ose.states(monsters) == ["turned", "turned", "turned", "dead", "", "", "", ""]
    assert gm.run("return fromUuidSync(arg).actor.system.hp.value", monsters[3]) == 0
    assert player.stats() == {"Roll": "8", "Reaches (HD)": "3", "Pool (HD)": "8"}
    expect(player.public_card).to_contain_text("all the undead in sight")
    assert gm.section("working", gm.gm_card) == [
        "Wight (1) Turned · 3 HD · needed 7",
        "Ghoul (2) Turned · 2* HD · turned on any roll",
        "Zombie (3) Turned · 2 HD · turned on any roll",
        "Skeleton (4) Destroyed · 1 HD · destroyed on any roll",
        "Mummy (5) Unaffected · 5 HD · needed 11",
    ]
    assert gm.run("return standin.tray.prompts") == ["2d6 + 2d6"]
    gm.press("Undo")
    until(lambda: not any(ose.states(monsters)))


@actors.needs_real_actors
def test_basic_fantasy_monsters_with_blank_hit_points(set_table):
    table = set_table(system="basicfantasyrpg", system_version="r15")
    sheet = {"class": {"value": "cleric"}, "level": {"value": 4}}
    cleric = table.cleric({"name": "Gadriel", "type": "character", "system": sheet, "items": []})
    names = ["skeleton", "wight", "bone-golem"]
    monsters = [table.monsters(1, actors.real(f"basicfantasyrpg/{name}"))[0] for name in names]
    gm = table.join()
    gm.load_dice(7, 12)
    gm.turn_in_one_click(cleric)
    assert table.states(monsters) == ["dead", "turned", ""]
    gm.press("Undo")
    expect(gm.cards.first).to_contain_text("taken back")
    until(lambda: not any(table.states(monsters)))
    assert gm.run("return fromUuidSync(arg).actor.system.hitPoints.value", monsters[0]) is None


def test_targets_narrow_the_group_and_those_fleeing_are_skipped(ose):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.monsters(3, actors.ose_monster("Zombie"))
    gm, player = ose.join(), ose.join("player")
    player.target(zombies[2])
    gm.load_dice(2, 12, 2, 2)
    player.turn_in_one_click(cleric)
    assert ose.states(zombies) == ["", "", "turned"]
    expect(player.public_card).to_contain_text("selected or targeted undead")
    player.turn_in_one_click(cleric)
    assert ose.states(zombies) == ["turned", "", "turned"]
    assert player.section("unaffected") == ["Creature 3"]
    assert gm.section("left-out", gm.gm_card) == ["Zombie already fleeing"]


@pytest.mark.parametrize("ending", ["combat", "button", "lapse"])
def test_an_untimed_flight_ends_with_the_encounter(ose, ending):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.monsters(1, actors.ose_monster("Zombie"))
    combat = ose.combat(cleric, *zombies) if ending == "combat" else None
    gm = ose.join()
    gm.turn_in_one_click(cleric)
    gm.advance(3599)
    if combat:
        gm.update(combat, {"round": 900, "turn": 1})
        gm.told("until the encounter ends")
    gm.settle()
    assert ose.seconds_left(zombies[0]) == [None]
    {
        "combat": lambda: gm.delete(combat),
        "button": lambda: gm.press("New encounter"),
        "lapse": lambda: gm.advance(1),
    }[ending]()
    until(lambda: ose.states(zombies) == [""])


def test_potency_is_a_setting_in_any_system(table):
    cleric, zombies = table.cleric(actors.dnd5e_cleric(level=5)), table.monsters(4)
    table.configure(rule_set="potency")
    gm = table.join()
    gm.load_dice(9, 7)
    gm.turn_in_one_click(cleric)
    assert table.states(zombies) == ["dead", "dead", "dead", "turned"]
    assert gm.stats()["Reaches (HD)"] == "6"


def test_a_doubtful_creature_is_left_out_until_the_gm_marks_it_for_good(ose):
    cleric, horrors = (
        ose.cleric(actors.ose_cleric()),
        ose.monsters(2, actors.ose_monster("Bone Horror", "1d8")),
    )
    gm, player = ose.join(), ose.join("player")
    player.click_turn(cleric)
    player.told("nothing here to turn")
    assert gm.section("left-out", gm.cards.last)[0].startswith("Bone Horror ×2 may be undead")
    gm.press("Mark as undead")
    gm.told("counts as undead")
    gm.reload()
    gm.load_dice(2, 2)
    player.turn_in_one_click(cleric)
    assert ose.states(horrors) == ["turned", "turned"]
