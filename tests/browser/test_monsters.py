"""Traits, live sheets, the GM's overrides, other game systems, and the odds in the picker."""

import pytest
from playwright.sync_api import expect

from tests import actors
from tests.standin.table import GADRIEL_DICE, id_of, until
from turn_undead.systems import SYSTEMS
from turn_undead.systems.export import sheet_of

OURS = {
    "ghast": actors.dnd5e_monster("Ghast", "8d8", traits=["turn-defiance"]),
    "ghoul": actors.dnd5e_monster("Ghoul", "5d8"),
    "lich": actors.dnd5e_monster("Lich", "18d8", wisdom=28, traits=["turn-resistance"], legendary=3),
    "skeleton": actors.dnd5e_monster("Skeleton", wisdom=8),
}


@pytest.fixture(params=["ours", pytest.param("real", marks=actors.needs_real_actors)])
def monster(request):
    return OURS.get if request.param == "ours" else lambda name: actors.real(f"dnd5e-2014/{name}")


def add_effect(gm, token, *changes):
    data = {"name": "Spell", "changes": [{"key": key, "value": value} for key, value in changes]}
    gm.run(
        "await fromUuidSync(arg[0]).actor.createEmbeddedDocuments('ActiveEffect', [arg[1]])", [token, data]
    )


@pytest.mark.parametrize(
    "grid", [{"distance": 5, "units": "ft"}, {"distance": 1.5, "units": "m"}], ids=["ft", "m"]
)
def test_a_ghast_helps_a_ghoul_at_30_feet_but_not_at_35(table, monster, grid):
    table.world.documents[table.scene]["grid"] |= grid
    cleric, ghoul = table.cleric(), table.actor(monster("ghoul"))
    table.token(table.actor(monster("ghast")), at=(10, 1), hidden=True)
    for column in (4, 3):
        table.token(ghoul, at=(column, 1))
    table.token(table.actor(monster("skeleton")), at=(9, 1))
    gm = table.join()
    gm.load_dice(12, 20, 20, 20)
    gm.turn(cleric)
    assert gm.rolled[1] == "2d20kh + 1d20 + 1d20"
    assert ["Turn Defiance" in row for row in gm.section("working", gm.gm_card)] == [True, False, False]


@pytest.mark.parametrize("spends", [True, False])
def test_a_lich_spends_legendary_resistance_and_undo_gives_it_back(table, monster, spends):
    cleric, [lich] = table.cleric(), table.monsters(1, monster("lich"))
    gm, player = table.join(), table.join("player")

    def uses_left():
        return gm.run("return fromUuidSync(arg).actor.system.resources.legres.value", lich)

    gm.load_dice(18, 3, 10)
    player.click_turn(cleric)
    player.press("Turn them")
    expect(gm.dialog).to_contain_text("Rolled 12: Turned. Uses left: 3.")
    assert (table.states([lich]), player.cards.count(), player.dialog.count()) == ([""], 0, 0)
    gm.fill(**{id_of(lich): "spend" if spends else "keep"})
    with gm.expecting_outcome():
        gm.press("Continue")
    assert (table.states([lich]), uses_left()) == (([""], 2) if spends else (["turned"], 3))
    assert ("Legendary Resistance" in gm.section("working", gm.gm_card)[0]) == spends
    assert "Legendary" not in player.page.content()
    gm.press("Undo")
    until(lambda: uses_left() == 3 and table.states([lich]) == [""])


@pytest.mark.parametrize(
    ("version", "path"),
    [("5.3.3", "system.bonuses.abilities.save"), ("6.0.0", "system.rolls.ability.save.bonus")],
)
def test_a_skeleton_under_bane(set_table, monster, version, path):
    table = set_table(generation=14, system_version=version)
    cleric, skeletons = table.cleric(), table.monsters(2, monster("skeleton"))
    gm = table.join()
    add_effect(gm, skeletons[0], (path, "-1d4"), (path, "@prof"))
    gm.load_dice(6, 15, 4, 14, 10)
    gm.turn(cleric)
    assert gm.rolled[1] == "1d20 + 1d4 + 1d20"
    assert table.seconds_left(skeletons[0]) == [600]
    rows = gm.section("working", gm.gm_card)
    assert "save 12 (d20: 15, +1 - 1d4)" in rows[0]
    assert "save 13 (d20: 14, -1)" in rows[1]


def test_sheet_changes_count_on_the_next_click(table):
    cleric, [ghoul] = table.cleric(), table.monsters(1)
    gm = table.join()
    gm.load_dice(6, 8, 10, 8, 20)
    gm.turn(cleric)
    gm.press("End flights")
    gm.update(table.actor_uuid(cleric), {"system.abilities.wis.value": 20})
    add_effect(gm, ghoul, ("system.abilities.wis.save.roll.mode", "-1"))
    gm.update(table.actor_uuid(ghoul), {"system.attributes.exhaustion": 2})
    gm.turn(cleric)
    assert (gm.stats()["DC"], gm.rolled[-1]) == ("15", "2d20kl")
    assert "save 16" in gm.section("working", gm.gm_card)[0]


def test_missing_hit_dice_are_asked_for_once_and_0_of_0_is_no_corpse(table):
    cleric, spirits = table.cleric(), table.monsters(2, actors.dnd5e_monster("Spirit", formula="", hp=0))
    gm = table.join()
    gm.load_dice(6, 1, 8, 10)
    gm.click_turn(cleric)
    gm.dialog.get_by_label("Spirit: Hit dice").fill("lots")
    gm.press("Continue")
    expect(gm.dialog).to_contain_text("use hit dice such as")
    gm.dialog.get_by_label("Spirit: Hit dice").fill("3+1")
    gm.press("Continue")
    gm.confirm()
    assert (table.states(spirits), gm.stats()["HD unspent"]) == (["dead", "turned"], "0")
    gm.click_turn(cleric)
    expect(gm.boxes).to_have_count(1)


def edit(gm, token, button, **fields):
    gm.select(token)
    gm.press("Turn Undead tools")
    gm.press("Turning facts")
    gm.fill(**fields)
    gm.press(button)
    gm.settle(0.2)


def test_gadriels_example_in_a_dnd5e_world_through_overrides(either_table, monster):
    table = either_table
    cleric, ghouls = (
        table.cleric(actors.dnd5e_cleric(level=1, wisdom=14)),
        table.monsters(10, monster("ghoul")),
    )
    gm = table.join()
    edit(gm, cleric, "Save", level=3, proficiency=3)
    gm.run("standin.useActorMenu(arg, 'Turning facts')", table.world.documents[ghouls[0]]["actorId"])
    expect(gm.dialog).to_contain_text("Read: 5, from system.attributes.hp.formula")
    gm.fill(hit_dice=2)
    gm.press("Save")
    gm.settle(0.2)
    gm.load_dice(*GADRIEL_DICE)
    gm.turn(cleric)
    assert table.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert gm.stats() == {"Pool (HD)": "17", "DC": "13", "HD unspent": "1"}


def test_a_tokens_override_is_its_own_and_can_be_taken_away(table):
    priest = table.token(table.actor(actors.dnd5e_monster("Priest", kind="humanoid", wisdom=16)), at=(1, 2))
    ghouls = table.monsters(3)
    gm = table.join()
    edit(gm, priest, "Save for this token", level=2, dc_bonus=1, holy_symbol="true")
    edit(gm, ghouls[0], "Save for all of its kind", save_modifier="+2")
    edit(gm, ghouls[0], "Save for this token", immune="true")
    edit(gm, ghouls[1], "Save for this token", advantage="true", undead="false")
    edit(gm, ghouls[1], "Save for this token", undead="")
    gm.load_dice(6, 12, 11, 10)
    gm.turn(priest)
    assert gm.rolled[:2] == ["4d6", "2d20kh + 1d20"]
    assert (gm.stats()["DC"], table.states(ghouls)) == ("14", ["", "", "turned"])
    expect(gm.public_card).to_contain_text("A cleric turns undead")
    assert "Priest" not in gm.public_card.inner_html()


def test_a_game_system_that_we_have_never_heard_of(set_table):
    table = set_table(system="lanterns-and-lichyards")
    table.configure(
        hit_dice_path="system.menace", level_path=" piety.rank ", hit_points_path="system.vim.now"
    )

    def invented(name, **system):
        return {"name": name, "type": "soul", "system": system, "items": []}

    lampwright = table.cleric(invented("Lampwright", piety={"rank": 2}))
    husks = table.monsters(2, invented("Husk", menace="2+1", vim={"now": 7}))
    gm = table.join()
    edit(gm, husks[0], "Save for all of its kind", undead="true")
    gm.load_dice(4, 2, 11, 10)
    gm.click_turn(lampwright)
    gm.press("Yes, and remember it")
    gm.fill(dc=12)
    gm.press("Continue")
    gm.confirm()
    assert table.states(husks) == ["dead", "turned"]
    assert gm.run("return fromUuidSync(arg).actor.system.vim.now", husks[0]) == 0
    gm.click_turn(lampwright)
    expect(gm.boxes).to_have_count(1)


def test_a_setting_hands_the_sheets_own_feature_to_us(table):
    cleric, _ = table.cleric(), table.monsters(1)
    table.join()
    player, gm = table.join("player"), table.seats[0]

    def dnd5e_goes_on(identifier, id="x", name=""):
        activity = {"id": id, "name": name, "item": {"identifier": identifier}}
        use = "return Hooks.call('dnd5e.preUseActivity', { ...arg[0], actor: fromUuidSync(arg[1]).actor })"
        return player.run(use, [activity, cleric])

    assert dnd5e_goes_on("channel-divinity-turn-undead")
    gm.run("await game.settings.set('turn-undead', 'sheet_feature', true)")
    player.settle(0.1)
    assert dnd5e_goes_on("channel-divinity-cleric", name="Divine Spark: Heal")
    assert not dnd5e_goes_on("channel-divinity-cleric", id="aOptL5pMaj3WtR8S", name="Untote vertreiben")
    player.press("Close Window")
    assert not dnd5e_goes_on("channel-divinity-turn-undead")
    player.confirm()


def test_the_pickers_odds_and_ready_made_picks(table):
    cleric = table.cleric(at=(1, 1))
    wight = table.token(table.actor(actors.dnd5e_monster("Wight", "5d8")), at=(2, 1))
    ogre = table.token(table.actor(actors.dnd5e_monster("Ogre Zombie", "6d8", wisdom=4)), at=(9, 1))
    ghouls = table.monsters(2)
    gm, player = table.join(), table.join("player")
    gm.load_dice(6)
    gm.click_turn(cleric)
    status = gm.dialog.get_by_role("status")
    expect(status).to_contain_text("Expect 0.3 destroyed, 0.9 turned, 0.8 resisting")
    name = "Ogre Zombie (2) 6 HD 30% destroyed, 45% turned, 25% resists"
    expect(gm.dialog.get_by_role("checkbox", name=name)).to_be_visible()
    for preset, picked in (
        ("Nearest first", [wight]),
        ("Most creatures", ghouls),
        ("Most HD expected to fall", [ogre]),
    ):
        gm.press(preset)
        assert gm.ticked() == [id_of(token) for token in picked]
    expect(status).to_contain_text("1 picked, 0 HD left")
    expect(status).to_contain_text("Expect 0.3 destroyed")
    gm.press("Close Window")

    gm.run("await game.settings.set('turn-undead', 'player_odds', true)")
    player.click_turn(cleric)
    expect(player.dialog.get_by_role("status")).to_contain_text("Expect")
    expect(player.dialog.locator("[data-preset]")).to_have_text(["Most creatures", "Nearest first"])


@actors.needs_real_actors
@pytest.mark.parametrize("folder", ["dnd5e-2014", "dnd5e-2024", "ose", "basicfantasyrpg"])
def test_live_actors_read_as_their_exports_do(set_table, impostor, folder):
    system = SYSTEMS[folder.partition("-")[0]]
    table = set_table(system=system.ids[0])
    table.address = impostor.address
    exports = [
        actors.real(f"{folder}/{path.stem}") for path in sorted((actors.SHARED / folder).glob("*.json"))
    ]
    tokens = [table.token(table.actor(export)) for export in exports]
    gm = table.join()
    gm.run("api.powerCheck({ token: fromUuidSync(arg) })", tokens[0])
    gm.told("Target exactly one")
    sent = impostor.requests[-1]["params"]
    for export, token in zip(exports, sent["tokens"], strict=True):
        live, stored = (
            system.read(sent["sheets"][token["sheet"]], {}),
            system.read(sheet_of(export, system.wanted), {}),
        )
        if stored.level == 17:  # Her cloak adds 1 through an effect, which only a live actor has applied.
            assert live.save.bonus.flat == stored.save.bonus.flat + 1
        else:
            assert live == stored


@pytest.mark.parametrize(("settings", "dice"), [({}, "2d20kh"), ({"magic_resistance": False}, "1d20")])
def test_magic_resistance_gives_advantage_unless_set_not_to(table, settings, dice):
    cleric, _ = table.cleric(), table.monsters(1, actors.dnd5e_monster(traits=["magic-resistance"]))
    table.configure(**settings)
    gm = table.join()
    gm.turn(cleric)
    assert gm.rolled[1] == dice
