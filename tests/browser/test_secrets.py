"""What players are and are not shown."""

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.standin.table import id_of

NAMES = [
    "<img src=x onerror=alert(1)>",
    "[[/r 1d20]]",
    "@UUID[x]",
    "[bold]",
    "a.b",
    "$& {name}",
    "https://a.example",
]


def lurkers(table):
    """A ghoul in plain sight, a hidden wraith, and a wight behind a wall."""
    table.wall((0, 6), (9, 6))
    wight = table.token(table.actor(actors.dnd5e_monster("Wight")), at=(3, 8), displayName=50)
    wraith = table.monsters(1, actors.dnd5e_monster("Wraith"), hidden=True, displayName=50)
    return *table.monsters(1), *wraith, wight


@pytest.mark.parametrize("clicker", ["player", "gm"])
def test_hidden_and_unseen_tokens_are_not_candidates(table, clicker):
    cleric, (ghoul, wraith, wight) = table.cleric(), lurkers(table)
    seats = {"gm": table.join(), "player": table.join("player")}
    seats["player"].target(wraith, wight)
    seats[clicker].click_turn(cleric)
    assert seats[clicker].ticked() == [id_of(ghoul)]
    expect(seats[clicker].boxes).to_have_count(1)


@pytest.mark.parametrize("rules", ["save", "bx"])
def test_what_the_gm_adds_in_secret_is_in_no_public_name_count_or_row(table, rules):
    cleric, undead = table.cleric(), lurkers(table)
    table.configure(rule_set=rules)
    gm, player = table.join(), table.join("player")
    gm.select(cleric, *undead)
    gm.load_dice(*{"save": [10, 8, 8, 8], "bx": [7, 10]}[rules])
    (gm.turn if rules == "save" else gm.turn_in_one_click)(cleric)
    assert table.states(undead) == ["turned"] * 3
    assert [row[:10] for row in player.section("turned")] == ["Creature 1"]
    assert player.stats().get("HD unspent") == {"save": "8", "bx": None}[rules]
    assert not any(
        secret in player.cards.inner_html() for secret in ("Wight", "Wraith", *map(id_of, undead[1:]))
    )
    assert gm.stats(gm.gm_card)["HD unspent"] == "4"


def test_sight_is_the_clerics_even_when_other_tokens_are_selected(table):
    cleric, (ghoul, _, wight) = table.cleric(), lurkers(table)
    table.token(table.actor(actors.dnd5e_monster("Zombie")), at=(4, 8))
    gm = table.join()
    gm.select(cleric, wight)
    gm.click_turn(cleric)
    assert gm.ticked() == [id_of(wight), id_of(ghoul)]


def test_a_hidden_cleric_has_no_public_card(table):
    cleric, _ = table.cleric(owner=None), table.monsters(1)
    table.world.documents[cleric]["hidden"] = True
    gm, player = table.join(), table.join("player")
    gm.turn(cleric)
    expect(player.cards).to_have_count(0)


def test_unnamed_monsters_have_art_and_a_label_that_stays(table):
    cleric, ghouls = table.cleric(), table.monsters(3)
    table.monsters(1, actors.dnd5e_monster("Old Tom"), displayName=30)
    gm, player = table.join(), table.join("player")
    gm.load_dice(8, 1, 20, 8, 8, 10, 10)
    player.turn(cleric)
    assert player.section("turned") == ["Creature 3 10 min", "Old Tom 10 min"]
    expect(player.public_card.locator("img").first).to_have_attribute("src", "art/undead.svg")
    gm.delete(ghouls[0])
    player.click_turn(cleric)
    expect(player.dialog.locator("li").first).to_contain_text("Creature 3")
    assert "Ghoul" not in player.page.content()


def test_a_setting_reveals_names(table):
    cleric, _ = table.cleric(), table.monsters(2)
    table.configure(reveal_names=True)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 20, 20)
    player.turn(cleric)
    assert player.section("resisted") == ["Ghoul (1)", "Ghoul (2)"]


def test_the_picker_is_no_undead_detector(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    [count] = table.monsters(1, actors.dnd5e_monster("The Count"), disposition=0, displayName=50)
    gm, player = table.join(), table.join("player")
    player.target(count)
    gm.load_dice(6, 20)
    player.click_turn(cleric)
    assert player.ticked() == [id_of(ghouls[0])]
    player.confirm()
    assert "Count" not in player.page.content()
    assert gm.section("left-out", gm.gm_card)[0].startswith("The Count not hostile")

    gm.select(cleric, count)
    gm.click_turn(cleric)
    assert gm.ticked() == [id_of(count)]
    gm.box(count).uncheck()
    gm.confirm()
    assert "Count" not in player.page.content()


def test_a_disguised_creature_alone_gets_the_same_answer_as_a_living_one(table):
    cleric, [count] = table.cleric(), table.monsters(1, actors.dnd5e_monster("The Count"), disposition=1)
    gm, player = table.join(), table.join("player")
    player.target(count)
    player.click_turn(cleric)
    player.told("nothing here to turn")
    expect(gm.cards).to_contain_text("The Count")
    expect(player.cards).to_have_count(0)


def test_saves_reasons_and_odds_go_to_the_gm_alone(table):
    cleric, _ = table.cleric(), table.monsters(1, actors.dnd5e_monster(wisdom=18, traits=["turn-resistance"]))
    table.monsters(1, actors.dnd5e_monster("Avatar", traits=["turn-immunity"]))
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 15)
    player.click_turn(cleric)
    expect(player.dialog.locator("li")).to_have_text(["Creature 1 2 HD"])
    expect(player.dialog.locator(".turn-undead-bar")).to_have_count(0)
    player.confirm()
    expect(player.cards).to_have_count(1)
    assert not any(secret in player.cards.inner_text() for secret in ("19", "+4", "Resistance", "immune"))
    assert gm.section("working", gm.gm_card) == [
        "Ghoul (1) Resisted · 2 HD · save 19 (d20: 15, +4) · Advantage · Turn Resistance"
    ]
    assert gm.section("left-out", gm.gm_card) == ["Avatar immune to turning"]


@pytest.mark.parametrize(
    ("mode", "seen_by"), [("public", (1, 1)), ("gm", (1, 0)), ("blind", (0, 0)), ("self", (1, 0))]
)
def test_the_roll_mode_is_that_of_whoever_clicked(either_table, mode, seen_by):
    table = either_table
    cleric, _ = table.cleric(), table.monsters(1)
    gm, player, other = table.join(), table.join("player"), table.join("player2")
    key, suffix = ("messageMode", "") if table.world.generation == 14 else ("rollMode", "roll")
    player.run("await game.settings.set('core', ...arg)", [key, mode + suffix])
    gm.run("await game.settings.set('core', ...arg)", [key, "self" + suffix])
    player.turn(cleric)
    assert (player.cards.count(), other.cards.count()) == seen_by
    assert len(table.messages[-1]["rolls"]) == (mode == "public")


def test_names_stay_text_everywhere(table):
    name = " ".join(NAMES)
    cleric = table.cleric(actors.dnd5e_cleric(name, symbol=False))
    ghouls = [
        table.monsters(1, actors.dnd5e_monster(each), displayName=50)[0] for each in [*NAMES, "half \ud83d"]
    ]
    combat = table.combat(cleric, *ghouls)
    gm = table.join()
    gm.load_dice(16, *[8] * 8, *[10] * 8)

    def no_markup():
        return gm.page.locator('img[src="x"], .enriched').count() == 0

    gm.click_turn(cleric)
    expect(gm.dialog).to_contain_text(name)
    assert no_markup()
    gm.press("Yes, this time")
    expect(gm.dialog.locator(".turn-undead-name")).to_contain_text([*NAMES, "half \ufffd"])
    assert no_markup()
    gm.confirm()
    assert gm.section("turned") == [f"{each} 10 min" for each in [*NAMES, "half \ufffd"]]
    expect(gm.public_card).to_contain_text(f"{name} turns undead")
    assert "<img" not in table.effects(ghouls[0])[0]["description"]

    gm.update(combat, {"turn": 1})
    expect(gm.notifications).to_have_text(f"{NAMES[0]} flees from {name} for another 10 min.")
    gm.delete(ghouls[1])
    gm.press("Undo")
    expect(gm.cards.first).to_contain_text(f"left alone: {NAMES[1]}")
    assert no_markup()
    assert not any("[" in formula for formula in gm.rolled)
