"""From the HUD button to the card."""

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.standin.table import GADRIEL_DICE, STATUS, id_of

GADRIELS_RESULT = ["turned"] * 5 + ["dead"] + [""] * 4


def test_gadriel_and_ten_ghouls(either_table):
    table = either_table
    gadriel, ghouls = table.cleric(), table.monsters(10)
    combat = table.combat(gadriel, *ghouls)
    base = "Actor." + table.world.documents[ghouls[0]]["actorId"]
    before = table.snapshot()
    gm, player = table.join(), table.join("player")

    gm.load_dice(*GADRIEL_DICE)
    gm.turn(gadriel)

    assert table.states(ghouls) == GADRIELS_RESULT
    assert [table.seconds_left(ghoul) for ghoul in ghouls[:5]] == [[60 * m] for m in (21, 18, 6, 36, 25)]
    effect = table.effects(ghouls[0])[0]
    assert (effect["name"], effect["img"]) == ("Turned by Gadriel", "modules/turn-undead/icons/turned.svg")
    assert (
        gm.run("return fromUuidSync(arg).actor.effects.contents[0].duration.remaining", ghouls[0]) == 21 * 60
    )
    hit_points = gm.run(
        "return arg.map((uuid) => fromUuidSync(uuid).actor.system.attributes.hp.value)", ghouls
    )
    assert hit_points == [9] * 5 + [0] + [9] * 4
    defeated = [each["tokenId"] for each in table.world.children(combat, "Combatant") if each["defeated"]]
    assert defeated == [id_of(ghouls[5])]
    assert table.world.documents[base] == before[base]
    assert table.world.children(base, "ActiveEffect") == []
    assert all(table.world.documents[ghoul] == before[ghoul] for ghoul in ghouls)

    expect(player.cards).to_have_count(1)
    assert player.stats() == {"Pool (HD)": "17", "DC": "13", "HD unspent": "1"}
    assert player.section("turned") == [f"Creature {n} {m} min" for n, m in enumerate((21, 18, 6, 36, 25), 1)]
    assert player.section("destroyed") == ["Creature 6"]
    assert player.section("resisted") == ["Creature 7", "Creature 8"]
    assert player.section("untargeted") == ["Creature 9", "Creature 10"]
    assert gm.run("return Object.values(CONFIG.statusEffects).some(({id}) => id === arg)", STATUS)


@actors.needs_real_actors
@pytest.mark.parametrize(
    ("cleric", "edition", "dice", "stats"),
    [
        # Level 1, DC 8 + 2 + 2. Skeletons are 2 HD and save at -1; the ghoul is 5 HD and +0.
        ("akra-dragonborn-cleric", "2014", [12, 3, 12, 13, 11, 10, 20], ("12", "12", "1")),
        # Level 5, DC 8 + 3 + 4.
        ("akra-level-5", "2024", [12, 6, 15, 16, 14, 10, 20], ("12", "15", "1")),
    ],
)
def test_real_cleric_and_real_undead(either_table, cleric, edition, dice, stats):
    table = either_table
    akra = table.cleric(actors.real(f"dnd5e-{edition}/{cleric}"))
    undead = table.monsters(3, actors.real(f"dnd5e-{edition}/skeleton"))
    undead += table.monsters(2, actors.real(f"dnd5e-{edition}/ghoul"))
    living = table.monsters(1, actors.real(f"dnd5e-{edition}/priest"))
    gm = table.join()
    gm.load_dice(*dice)
    gm.turn(akra)
    assert table.states(undead + living) == ["dead", "turned", "", "turned", "", ""]
    assert tuple(gm.stats().values()) == stats


def test_physical_dice_are_asked_for_twice_and_never_for_minutes(table):
    cleric, _ = table.cleric(actors.dnd5e_cleric(level=5)), table.monsters(3)
    gm = table.join()
    gm.load_dice(30, 8, 8, 8)
    gm.turn(cleric)
    assert gm.run("return standin.tray.prompts") == ["10d6", "1d20 + 1d20 + 1d20"]
    assert gm.rolled[2:] == ["6d6 + 6d6 + 6d6"]


def test_a_setting_makes_one_duration_for_all(table):
    cleric, ghouls = table.cleric(), table.monsters(2)
    table.configure(shared_duration=True)
    gm = table.join()
    gm.load_dice(6, 8, 8, 11)
    gm.turn(cleric)
    assert [table.seconds_left(ghoul) for ghoul in ghouls] == [[660], [660]]


def test_selected_and_targeted_are_ticked_first_and_the_rest_fill_up(table):
    cleric, ghouls = table.cleric(), table.monsters(6)
    gm = table.join()
    gm.select(cleric, ghouls[5])
    gm.target(ghouls[4])
    gm.load_dice(7)
    gm.click_turn(cleric)
    assert gm.ticked() == [id_of(ghouls[n]) for n in (0, 4, 5)]
    expect(gm.boxes).to_have_count(6)


def test_the_picker_cannot_overspend_and_highlights_tokens(table):
    cleric, ghouls = table.cleric(), table.monsters(4)
    gm = table.join()
    gm.load_dice(7, 8, 8, 8)
    gm.click_turn(cleric)
    expect(gm.dialog.get_by_role("status")).to_contain_text("3 picked, 1 HD left")
    expect(gm.box(ghouls[3])).to_be_disabled()
    gm.box(ghouls[0]).uncheck()
    expect(gm.dialog.get_by_role("status")).to_contain_text("2 picked, 3 HD left")
    gm.box(ghouls[3]).check()
    expect(gm.box(ghouls[0])).to_be_disabled()

    gm.dialog.get_by_text("Ghoul (2)").hover()
    expect(gm.page.locator(".token.hover")).to_have_attribute("data-id", id_of(ghouls[1]))
    gm.confirm()
    assert table.states(ghouls) == ["", "turned", "turned", "turned"]
    expect(gm.page.locator(".token.hover")).to_have_count(0)


def test_closing_the_picker_does_not_buy_a_new_pool(table):
    cleric, _ = table.cleric(), table.monsters(2)
    gm = table.join()
    gm.load_dice(7, 36)
    for _ in range(2):
        gm.click_turn(cleric)
        assert gm.ticked()
        assert gm.stats(gm.dialog)["Pool (HD)"] == "7"
        gm.press("Close Window")
    assert gm.rolled == ["6d6"]
    assert len(table.messages) == 1


def test_a_pool_too_small_for_anyone_needs_no_pick(table):
    cleric, _ = table.cleric(), table.monsters(1, actors.dnd5e_monster("Wraith", "9d8"))
    gm = table.join()
    gm.load_dice(8)
    gm.turn_in_one_click(cleric)
    expect(gm.public_card).to_contain_text("The pool was too small")
    assert gm.rolled == ["6d6"]


def test_the_button_is_for_those_who_can_turn(table):
    cleric, [ghoul] = table.cleric(), table.monsters(1)
    fighter = table.cleric(actors.dnd5e_cleric("Fighter", level=0, other_levels=3), at=(1, 4))
    paladin = table.cleric(actors.dnd5e_cleric("Paladin", level=0, other_levels=3), at=(1, 6), level=1)
    table.join()
    player, gm = table.join("player"), table.seats[0]
    assert [player.hud_button(token).count() for token in (cleric, fighter, paladin)] == [1, 0, 1]
    assert gm.hud_button(ghoul).count() == 0


def test_the_key_and_the_keyboard_alone_turn_undead(table):
    cleric, ghouls = table.cleric(), table.monsters(2)
    gm = table.join()
    gm.select(ghouls[1], cleric)
    gm.load_dice(6, 8, 10)
    gm.page.keyboard.press("Shift+KeyU")
    expect(gm.dialog.get_by_role("button", name="Turn them")).to_be_focused()
    for key in ("Shift+Tab", "Space", "Tab"):
        gm.page.keyboard.press(key)
    with gm.expecting_outcome():
        gm.page.keyboard.press("Enter")
    assert table.states(ghouls) == ["turned", ""]


def test_macros_can_start_veto_and_follow_a_turning(table):
    cleric, ghouls = table.cleric(), table.monsters(1)
    gm = table.join()
    gm.run("Hooks.once('turn-undead.preTurn', () => false)")
    assert gm.run("return api.turn(fromUuidSync(arg))", cleric) is False
    gm.load_dice(6, 1)
    gm.run("Hooks.on('turn-undead.turned', (who, [{ kind }]) => (globalThis.seen = [who.name, kind]))")
    gm.run("globalThis.result = api.turn(fromUuidSync(arg))", cleric)
    gm.confirm()
    assert gm.run("return [await result, seen]") == [True, ["Gadriel", "destroy"]]
    assert table.states(ghouls) == ["dead"]


@pytest.mark.parametrize(
    ("answer", "asked_again"), [("Yes, and remember it", False), ("Yes, this time", True)]
)
def test_the_gm_settles_a_missing_holy_symbol(table, answer, asked_again):
    cleric, _ = table.cleric(actors.dnd5e_cleric(symbol=False)), table.monsters(1)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6, 8, 10)
    player.click_turn(cleric)
    expect(gm.dialog).to_contain_text("no holy symbol was found")
    gm.press(answer)
    player.confirm()
    player.click_turn(cleric)
    expect((gm if asked_again else player).dialog).to_be_visible()


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("no symbol", "cannot turn undead without a holy symbol"),
        ("no levels", "has no cleric levels"),
        ("no undead", "nothing here to turn"),
        ("no token", "Select the token"),
    ],
)
def test_each_refusal_has_its_message_and_writes_nothing(table, case, message):
    cleric = table.cleric(
        actors.dnd5e_cleric(symbol=case != "no symbol", level=0 if case == "no levels" else 3)
    )
    table.monsters(1, actors.dnd5e_monster(kind="beast" if case == "no undead" else "undead"))
    gm, before = table.join(), table.snapshot()
    if case != "no token":
        gm.select(cleric)
    gm.page.keyboard.press("Shift+KeyU")
    if case == "no symbol":
        gm.press("No")
    gm.told(message)
    assert table.snapshot() == before
    assert gm.rolled == []


def test_fifty_targets_take_two_clicks_three_round_trips_and_a_compact_card(table):
    cleric = table.cleric(actors.dnd5e_cleric(level=20))
    ghouls = table.monsters(50)
    table.combat(cleric, *ghouls)
    gm = table.join()
    gm.load_dice(140, *[1] * 15, *[10] * 20, *[20] * 15)
    gm.click_turn(cleric)
    assert len(gm.ticked()) == 50
    table.world.delay, depth_before = 0.2, table.world.writes[-1]["depth"]
    gm.confirm()
    assert table.states(ghouls) == ["dead"] * 15 + ["turned"] * 20 + [""] * 15
    assert max(write["depth"] for write in table.world.writes) - depth_before == 3
    assert gm.public_card.bounding_box()["height"] < 560


def test_the_card_takes_its_colour_from_the_theme(table):
    cleric, _ = table.cleric(), table.monsters(10)
    gm = table.join()
    gm.load_dice(*GADRIEL_DICE)
    gm.turn(cleric)
    colours = """(card) => {
        const texts = [card, ...card.querySelectorAll("p, dt, dd, summary, span")];
        return [...new Set(texts.map((each) => getComputedStyle(each).color))];
    }"""
    dark = gm.public_card.evaluate(colours)
    gm.run("document.body.classList.add('theme-light')")
    light = gm.public_card.evaluate(colours)
    assert (dark, light) == (["rgb(233, 228, 216)"], ["rgb(29, 27, 23)"])
