"""The power check and the potency roll."""

from playwright.sync_api import expect

from tests import actors
from tests.test_manual import blocks


def test_a_gm_finds_the_power_check_and_the_sheets_fill_it_in(table):
    fighter = table.cleric(actors.dnd5e_cleric("Fighter", level=1, other_levels=2))
    [ogre] = table.monsters(1, actors.dnd5e_monster("Ogre", "4d8+1", kind="giant"))
    gm, player = table.join(), table.join("player")
    gm.select(fighter)
    gm.target(ogre)
    gm.load_dice(7)
    gm.press("Turn Undead tools")
    gm.press("Power check")
    gm.fill(steps="one")
    gm.press("Roll")
    expect(gm.dialog).to_contain_text("Steps for circumstances: use a whole number")
    gm.fill(steps="+1")
    gm.press("Roll")
    expect(player.cards).to_contain_text(["Power check: Fighter"])
    assert player.stats(player.cards) == {"Roll": "7", "Steps": "+1"}
    assert player.section("success", player.cards) == ["Creature 1"]
    expect(gm.gm_card).to_be_visible()
    assert gm.stats(gm.gm_card) == {
        "Roll": "7",
        "Steps": "+1",
        "Power": "3",
        "Against": "4",
        "Chance": "7/12",
    }


def test_a_second_gm_makes_a_potency_roll_against_several_targets(table):
    hero, targets = table.cleric(), [*table.monsters(2), *table.monsters(1, hidden=True)]
    table.join()
    gm, player = table.join("gm2"), table.join("player")
    gm.select(hero)
    gm.target(*targets)
    gm.load_dice(11)
    gm.press("Turn Undead tools")
    gm.press("Potency roll")
    gm.fill(
        characteristic=2,
        edges=2,
        **{token[-16:]: score for token, score in zip(targets, (1, 2, 0), strict=True)},
    )
    gm.press("Roll")
    expect(player.cards).to_have_count(1)
    assert player.stats(player.cards) == {
        "Roll": "11",
        "Edges": "2",
        "Total": "13",
        "Tier": "3",
        "Potency": "2",
    }
    assert [player.section(name, player.cards) for name in ("affected", "resisted")] == [
        ["Creature 1"],
        ["Creature 2"],
    ]
    expect(gm.gm_card).to_be_visible()
    assert gm.section("affected", gm.gm_card) == ["Ghoul score 1", "Ghoul score 0"]


def test_both_checks_are_in_the_macro_api(table):
    tokens = [table.cleric(), *table.monsters(1)]
    gm, player = table.join(), table.join("player")
    gm.load_dice(2, 5)
    given = "const [token, target] = arg.map(fromUuidSync), both = { token, targets: [target] };"
    assert gm.run(given + "return api.powerCheck({ ...both, steps: 2 })", tokens)
    expect(player.cards.last).to_contain_text("Overwhelming")
    assert gm.run(
        given + "return api.potencyRoll({ ...both, characteristic: 2, weaker: true, scores: [-1] })", tokens
    )
    expect(player.cards.last).to_contain_text("Resisted")
    assert player.stats(player.cards.last)["Potency"] == "-1"

    assert not gm.run(given + "return api.powerCheck({ token })", tokens)
    gm.told("Target exactly one")
    assert not player.run(given + "return api.powerCheck(both)", tokens)
    player.told("Only a GM")


def test_the_manuals_macro(table):
    hero, [ghoul] = table.cleric(), table.monsters(1)
    gm, player = table.join(), table.join("player")
    gm.select(hero)
    gm.target(ghoul)
    gm.load_dice(2, 8)
    [macro] = blocks("js")
    gm.page.evaluate(f"async () => {{ {macro} }}")
    expect(player.cards).to_contain_text(["Success against", "Affected"])
