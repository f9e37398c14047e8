"""From the click to the cards, under `save`."""

import json

import pytest

from standin import actors
from standin.table import GADRIEL_DICE, id_of
from tests import shared
from tests.foundry.game import Game
from tests.texts import said


def test_gadriel_and_ten_ghouls(game):
    gadriel, ghouls = game.cleric(), game.row(10)
    combat = game.combat(gadriel, *ghouls)
    assert game.turn(gadriel, *GADRIEL_DICE).answer == {"done": True}

    assert game.states(ghouls) == ["turned"] * 5 + ["dead"] + [""] * 4
    assert [game.seconds_left(ghoul) for ghoul in ghouls[:5]] == [
        [60 * m] for m in (21, 18, 6, 36, 25)
    ]
    assert list(map(game.hit_points, ghouls)) == [9] * 5 + [0] + [9] * 4
    assert [
        each["tokenId"] for each in game.world.children(combat, "Combatant") if each["defeated"]
    ] == [id_of(ghouls[5])]
    [card] = game.cards("player")
    assert card.title == "Gadriel turns undead: 1 is destroyed, 5 flee, and 2 resist"
    assert card.flag["pulse"]
    assert game.gm_card.buttons[:2] == ["Send them fleeing", "Stop them fleeing"]
    assert card.stats == {"Pool (HD)": 17, "DC": 13, "HD unspent": 1}
    assert card.section("turned") == [
        f"Creature {n} · {m} min" for n, m in enumerate((21, 18, 6, 36, 25), 1)
    ]
    assert card.section("untargeted") == ["Creature 9", "Creature 10"]
    assert game.gm_card.of(ghouls[5]) == {"Destroyed", "2 HD", "save 2 (d20: 2, +0)"}
    assert [[effect["kind"] for effect in each["effects"]] for each in game.turned] == [
        ["turn"] * 5 + ["destroy"]
    ]


def test_the_dice_are_the_players_own_and_are_shown_before_the_picker(game):
    cleric, _ = game.cleric(), game.row(1)
    play = game.click(cleric, 9)
    [dice] = [each for each in game.messages if each["rolls"]]
    assert (dice["author"], dice["whisper"], dice["_id"]) == (
        "player",
        [],
        play.answer["dice_message"],
    )
    play.confirm()
    assert len([each for each in game.messages if each["rolls"]]) == 1


def test_a_setting_lets_players_roll_but_not_the_impossible_or_the_saves(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.configure(players_roll=True)
    play = game.click(cleric)
    assert [die["key"] for die in play.answer["throw"]["dice"]] == ["pool"]
    for impossible in ([7, 6, 6, 6, 6, 6], [6] * 7, [0] * 6):
        assert "throw" in play.again(faces={"pool": impossible}).run().answer
    game.load_dice(20)
    offer = play.again(faces={"pool": [1, 2, 2, 2, 2, 2], f"save {id_of(ghouls[0])}": [1]}).run()
    assert offer.picker["pool"] == play.again(faces={"pool": [6] * 6}).run().picker["pool"] == 11
    offer.confirm()
    assert (game.rolled, game.states(ghouls)) == (["1d20"], [""])


def test_without_that_setting_a_players_dice_are_ignored(game):
    cleric, _ = game.cleric(), game.row(1)
    assert game.click(cleric, 7, fields={"faces": {"pool": [6] * 6}}).picker["pool"] == 7


def test_the_picker_lists_the_nearest_first_and_ticks_the_chosen_first(game):
    cleric, ghoul = game.cleric(), game.actor(actors.dnd5e_monster())
    far, near, middle = (game.token(ghoul, at=(column, 2)) for column in (9, 2, 5))
    picker = game.click(cleric, 6, chosen=[far]).picker
    assert [(row["token"], row["details"]) for row in picker["rows"]] == [
        (id_of(near), ["5 ft"]),
        (id_of(middle), ["20 ft"]),
        (id_of(far), ["40 ft"]),
    ]
    assert picker["suggested"][0] == id_of(far)


def test_the_gms_picker_has_odds_and_marks_legendary_resistance(game):
    cleric = game.cleric()
    game.row(1, actors.dnd5e_monster("Wight", "5d8", legendary=2))
    [ogre] = game.row(1, actors.dnd5e_monster("Ogre Zombie", "6d8", wisdom=4))
    picker = game.click(cleric, 6, by="gm").picker
    assert (
        picker["rows"][0]["details"][1]
        == "can overturn a failure with Legendary Resistance (2 left)"
    )
    assert {share["title"]: share["chance"] for share in picker["rows"][1]["bar"]} == {
        "Destroyed": 0.3,
        "Turned": 0.45,
    }
    assert picker["presets"][2] == {"label": "Most HD expected to fall", "tokens": [id_of(ogre)]}


def test_an_illegal_pick_is_offered_again_and_rolls_nothing(game):
    cleric, ghouls, hidden = game.cleric(), game.row(4), game.row(1, hidden=True)
    play = game.click(cleric, 6)
    for pick in (ghouls, hidden, ghouls[:1] * 2, [cleric]):
        assert "no longer possible" in play.confirm(*pick).picker["notes"][0]
    assert game.rolled == ["6d6"]


def test_an_empty_pick_asks_first(game):
    cleric, _ = game.cleric(), game.row(1)
    asked = game.click(cleric, 6).again(pick=[]).run()
    assert "Nobody is picked" in asked.answer["form"]["notes"][0]
    assert asked.choose("back").picker["notes"] == []
    assert asked.choose("waste").answer["done"]
    assert game.public_card.stats["HD unspent"] == 6


def test_a_pool_too_small_for_anyone_needs_no_pick(game):
    cleric, _ = game.cleric(), game.row(1, actors.dnd5e_monster("Wraith", "9d8"))
    assert game.click(cleric, 8).answer["done"]
    assert game.public_card.notes == ["The pool was too small for any of them."]


def test_two_linked_tokens_are_one_creature(game):
    cleric, twins = game.cleric(), game.row(2, actorLink=True)
    combat = game.combat(*twins)
    game.turn(cleric, 6, 1)
    assert (game.rolled, game.states(twins)) == (["6d6", "1d20"], ["dead", "dead"])
    assert [each["defeated"] for each in game.world.children(combat, "Combatant")] == [True, True]


@pytest.mark.parametrize(
    ("dice", "state", "seconds", "row"),
    [
        ((8, 6), "turned", [1740], "Creature 1 · 29 min, from before"),
        ((8, 36), "turned", [2160], "Creature 1 · 36 min"),
        ((20,), "turned", [1740], None),
        ((1,), "dead", [], None),
    ],
    ids=["shorter", "longer", "saves", "destroyed"],
)
def test_a_creature_turned_again_shows_the_flight_that_it_keeps(game, dice, state, seconds, row):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 30)
    game.wait(60)
    [earlier] = game.effects(ghoul)
    play = game.click(cleric, 6, *dice)
    assert play.picker["suggested"] == []
    play.confirm(ghoul)
    assert (game.states([ghoul]), game.seconds_left(ghoul)) == ([state], seconds)
    assert game.public_card.section("turned") == ([row] if row else [])
    assert (game.effects(ghoul)[0]["_id"] == earlier["_id"]) == (state == "turned")


def test_a_disabled_turned_effect_is_not_fleeing(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 30)
    game.update(
        f"{game.actor_uuid(ghoul)}.ActiveEffect.{game.effects(ghoul)[0]['_id']}", {"disabled": True}
    )
    assert "Nothing turned" in game.send("flee").message
    game.turn(cleric, 6, 8, 6)
    assert (game.seconds_left(ghoul)[-1], game.effects(ghoul)[-1]["disabled"]) == (360, False)


@pytest.mark.parametrize(
    "units", [{"distance": 5, "units": "ft"}, {"distance": 1.5, "units": "m"}], ids=["ft", "m"]
)
def test_a_ghast_helps_a_ghoul_at_30_feet_but_not_at_35(game, units):
    game.world.documents[game.scene]["grid"] |= units
    cleric, ghoul = game.cleric(), game.actor(actors.dnd5e_monster())
    game.token(
        game.actor(actors.dnd5e_monster("Ghast", traits=["turn-defiance"])), at=(10, 1), hidden=True
    )
    game.token(ghoul, at=(3, 1)), game.token(ghoul, at=(4, 1))
    game.token(game.actor(actors.dnd5e_monster("Skeleton")), at=(9, 1))
    game.turn(cleric, 12, 20, 20, 20)
    assert game.rolled[1] == "1d20 + 2d20kh + 1d20"


def test_turn_defiance_helps_the_kin_that_its_text_names(game):
    cleric, marshal = game.cleric(), actors.dnd5e_monster("Marshal")
    marshal["items"] = [
        actors.feature("Rally", "Any skeleton within 30 feet has advantage against being turned.")
    ]
    for export in (marshal, actors.dnd5e_monster("Skeleton"), actors.dnd5e_monster("Ghoul")):
        game.row(1, export)
    game.turn(cleric, 12, 20, 20, 20)
    assert game.rolled[1] == "2d20kh + 2d20kh + 1d20"


def test_range_is_a_setting(game):
    cleric, ghoul = game.cleric(at=(1, 1)), game.actor(actors.dnd5e_monster())
    near, far = game.token(ghoul, at=(7, 1)), game.token(ghoul, at=(8, 1))
    assert game.can_pick(cleric, far)
    game.configure(range=30)
    assert [game.can_pick(cleric, token) for token in (near, far)] == [True, False]


@pytest.mark.parametrize(
    ("version", "legres", "after"),
    [
        ("5.3.3", {"max": 3, "spent": 0}, {"max": 3, "spent": 1}),
        ("5.0.4", {"max": 3, "value": 3}, {"max": 3, "value": 2}),
    ],
)
def test_legendary_resistance_is_spent_and_given_back_in_either_layout(version, legres, after):
    game = Game(system_version=version)
    cleric, [lich] = (
        game.cleric(),
        game.row(1, actors.dnd5e_monster("Lich", system_resources={"legres": legres})),
    )
    play = game.turn(cleric, 6, 3)
    assert play.question["inputs"][0]["hint"] == "Rolled 3: Destroyed. Uses left: 3."
    assert game.cards("player") == []
    assert play.reply().answer["done"]
    assert (game.states([lich]), game.system(lich)["resources"]["legres"]) == ([""], after)
    assert "Legendary" not in game.public_card.text
    game.undo()
    assert game.system(lich)["resources"]["legres"] == legres


def test_the_limits_can_be_reached_and_not_passed(game):
    cleric = game.cleric(actors.dnd5e_cleric(level=100))
    game.row(3, actors.dnd5e_monster(formula="1d8"))
    assert len(game.click(cleric, 200).picker["suggested"]) == 3
    assert (
        "above the limit of 100" in game.click(game.cleric(actors.dnd5e_cleric(level=101))).message
    )


@shared.needed
def test_a_gm_made_marshal_helps_its_skeleton_and_not_a_ghoul(game):
    marshal = json.loads((shared.FOLDER / "sheets/defiance-kin.json").read_bytes())
    cleric = game.cleric()
    for export in (marshal, actors.dnd5e_monster("Skeleton"), actors.dnd5e_monster("Ghoul")):
        game.row(1, export)
    rows = game.click(cleric, 30, by="gm").picker["rows"]
    assert ["Turn Defiance" in row["details"] for row in rows] == [True, True, False]


@pytest.mark.parametrize(("saves", "has_odds"), [(200, True), (201, False)])
def test_the_picker_has_odds_for_up_to_200_different_saves(game, saves, has_odds):
    cleric, ghoul = game.cleric(), game.actor(actors.dnd5e_monster())
    for number in range(saves):
        game.token(ghoul, flags={"turn-undead": {"overrides": {"save_modifier": number}}})
    assert {"bar" in row for row in game.click(cleric, by="gm").picker["rows"]} == {has_odds}


def test_a_kept_pool_is_not_spent_unasked_on_a_creature_that_is_too_big(game):
    cleric, [ghoul], _ = (
        game.cleric(),
        game.row(1),
        game.row(1, actors.dnd5e_monster("Wraith", "9d8")),
    )
    game.click(cleric, 8)
    asked = game.click(cleric, unseen=[ghoul])
    assert not asked.choose("hold_back").answer["done"]
    assert game.click(cleric).picker["pool"] == 8
    assert game.click(cleric, unseen=[ghoul]).choose("waste").answer["done"]


def test_when_one_picked_creature_goes_the_rest_of_the_pick_stays(game):
    cleric, ghouls = game.cleric(), game.row(6)
    offer = game.click(cleric, 6)
    game.delete(ghouls[3])
    assert offer.confirm(*ghouls[3:]).picker["suggested"] == list(map(id_of, ghouls[4:]))


def test_each_public_roll_is_shown_by_itself_with_its_label():
    game = Game(system="basicfantasyrpg")
    cleric, _ = (
        game.cleric(actors.basic_fantasy_cleric()),
        game.row(1, actors.basic_fantasy_monster("Zombie")),
    )
    game.click(cleric, 12, 7)
    rolls = [said(json.loads(each["rolls"][0])) for each in game.messages if each["rolls"]]
    assert [(each["label"], sum(each["faces"])) for each in rolls] == [
        ("The turning roll", 12),
        ("The pool", 7),
    ]


def test_a_player_who_rolls_rolls_sear_undead_too(game):
    game.configure(rule_set="5e-2024", players_roll=True)
    cleric, [wight] = (
        game.cleric(actors.dnd5e_cleric(level=5)),
        game.row(1, actors.dnd5e_monster(hp=82)),
    )
    game.click(cleric, 1).again(faces={"damage": [8, 8, 2]}).run()
    assert (game.rolled, game.hit_points(wight)) == (["1d20"], 64)


def test_a_player_can_see_why_it_did_not_work():
    game = Game(system="shadowdark")
    priest, _ = game.cleric(actors.shadowdark_priest()), game.row(1, actors.shadowdark_monster())
    game.click(priest, 8)
    assert game.public_card.stats == {"Roll": 8, "Bonus": "+2", "Total": 10, "Needed": 11}


def test_the_gms_card_puts_the_unusual_first_and_says_a_shared_fact_once(game):
    cleric, *_ = (
        game.cleric(),
        game.row(5),
        game.row(1, actors.dnd5e_monster("Lich", legendary=1)),
    )
    game.turn(cleric, 12, 4, 5, 6, 7, 8, 9, *[10] * 5).reply()
    card = game.gm_card
    assert [(each["name"], len(each["rows"])) for each in card.sections] == [
        ("unusual", 1),
        ("turned", 1),
    ]
    assert "Legendary Resistance" in card.section("unusual")[0]
    assert (card.sections[1]["shared"], card.sections[1]["rows"][0]["label"]) == (
        ["2 HD", "10 min"],
        "Ghoul ×5",
    )


def test_a_negative_range_is_no_limit(game):
    game.configure(range=-30)
    assert game.can_pick(game.cleric(), *game.row(1))


def test_a_turned_token_that_is_then_linked_stops_nothing(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 10, pick=ghouls[:1])
    game.update(ghouls[0], {"actorLink": True})
    assert game.undo().answer["done"]
    assert game.turn(cleric).answer["done"]


@pytest.mark.parametrize(("across", "down"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_living_ghast_helps_within_thirty_feet_in_every_direction(game, across, down):
    cleric, ghoul = game.cleric(at=(23, 23)), game.actor(actors.dnd5e_monster())
    ghast = game.actor(actors.dnd5e_monster("Ghast", traits=["turn-defiance"]))
    game.token(ghast, (22, 22), hidden=True)
    for squares in (6, 7):
        game.token(ghoul, (22 + squares * across, 22 + squares * down))
    slain = game.token(ghast, (22 + 8 * across, 22 + 8 * down), hidden=True)
    game.set_status(game.actor_uuid(slain), "dead")
    game.turn(cleric, 12, 20, 20)
    assert game.rolled[1] == "2d20kh + 1d20"


@pytest.mark.parametrize("where", ["here", "on a copy of the scene"])
def test_one_that_is_defeated_in_the_tracker_counts_as_dead_on_that_scene_alone(game, where):
    cleric, [ghoul] = game.cleric(), game.row(1)
    fallen = ghoul if where == "here" else ghoul.replace(game.scene, game.duplicate_scene())
    combat = game.combat(fallen)
    [combatant] = game.world.children(combat, "Combatant")
    combatant["defeated"] = True
    assert game.can_pick(cleric, ghoul) == (where != "here")


@pytest.mark.parametrize(("count", "is_folded"), [(4, False), (5, True)])
def test_more_than_four_of_a_kind_fold_into_one_row(game, count, is_folded):
    game.configure(rule_set="5e-2014", reveal_names=True)
    cleric, ghouls = game.cleric(), game.row(count)
    [wight] = game.row(1, actors.dnd5e_monster("Wight"))
    game.click(cleric, *[1] * (count + 1))
    group, single = game.public_card.sections[0]["rows"]
    assert (group["label"], group["folded"]) == (f"Ghoul ×{count}", is_folded)
    assert [each["token"] for each in group["members"]] == list(map(id_of, ghouls))
    assert (single["token"], single["label"], "members" in single) == (id_of(wight), "Wight", False)


@pytest.mark.parametrize(
    ("save", "kinds", "is_folded"), [(20, 12, False), (20, 13, True), (1, 13, False)]
)
def test_a_long_list_of_those_to_whom_nothing_happened_is_folded(game, save, kinds, is_folded):
    game.configure(rule_set="5e-2014", reveal_names=True)
    cleric = game.cleric()
    for kind in range(kinds):
        game.monsters(1, actors.dnd5e_monster(f"Ghoul of {chr(65 + kind)}"))
    game.click(cleric, *[save] * kinds)
    assert [each["folded"] for each in game.public_card.sections] == [is_folded]


def test_two_creatures_share_a_fact_and_one_keeps_its_own(game):
    cleric, _ = game.cleric(), game.row(3)
    game.turn(cleric, 6, 8, 8, 20, 10, 10)
    turned, resisted = game.gm_card.sections
    assert turned["shared"] == ["2 HD", "save 8 (d20: 8, +0)", "10 min"]
    assert resisted["rows"][0]["details"] == ["2 HD", "save 20 (d20: 20, +0)"]


def test_the_hook_is_told_of_each_thing_that_happened(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5, uses=2))
    [wight], [ghoul] = game.row(1, actors.dnd5e_monster("Wight", hp=30)), game.row(1)
    game.click(cleric, 1, 1, 12)
    [told] = game.turned
    happened = [("turn", wight), ("damage", wight), ("destroy", ghoul), ("spend", cleric)]
    assert told["effects"] == [{"kind": kind, "token": id_of(token)} for kind, token in happened]


def test_an_attempt_goes_on_by_the_rules_that_its_dice_were_rolled_under(game):
    cleric, ghouls = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 8, 10)
    game.configure(rule_set="5e-2014")
    offer.confirm()
    assert (game.gm_card.stats["Pool (HD)"], game.seconds_left(*ghouls)) == (6, [600])


def test_a_pick_that_just_fits_is_suggested_again(game):
    cleric, ghouls = game.cleric(), game.row(4)
    ticked = list(map(id_of, ghouls[1:]))
    game.click(cleric, 6).again(kind="keep_ticks", pick=ticked).run()
    assert game.click(cleric).picker["suggested"] == ticked


def test_a_flight_in_rounds_that_is_kept_from_before_is_shown_in_rounds():
    game = Game(system="shadowdark")
    priest, [thrall] = (
        game.cleric(actors.shadowdark_priest()),
        game.row(1, actors.shadowdark_monster()),
    )
    game.click(priest, 15, 10)
    assert "5 rounds" in game.gm_card.of(thrall)
    game.world.time -= 2 * 360
    game.click(priest, 15, 10)
    assert "7 rounds, from before" in game.gm_card.of(thrall)


def test_the_numbers_in_a_players_picker_hold_when_it_is_opened_again(game):
    cleric, [far] = game.cleric(), game.monsters(1, at=(9, 2))
    game.click(cleric, 6)
    [near] = game.monsters(1, at=(2, 2))
    labels = {row["token"]: row["label"] for row in game.click(cleric).picker["rows"]}
    assert labels == {id_of(far): "Creature 1", id_of(near): "Creature 2"}


def test_one_that_is_unmasked_is_numbered_after_those_that_players_knew_of(game):
    game.configure(rule_set="5e-2014")
    cleric, [disguised], [ghoul] = game.cleric(), game.row(1, disposition=0), game.row(1)
    game.click(cleric, 1, 20, by="gm", chosen=[disguised, ghoul])
    assert game.public_card.section("resisted") == ["Creature 1"]
    assert game.public_card.rows("turned")[0]["label"] == "Creature 2"


def test_d35e_has_its_own_tick_for_the_dead_and_its_flights_end_within_ten_feet():
    game = Game(system="D35E", system_version="3.1")
    cleric = game.cleric(actors.d35e_cleric())
    [skeleton] = game.row(1, actors.d35e_monster())
    [zombie] = game.row(1, actors.d35e_monster("Zombie", 3))
    game.click(cleric, 15, 7)
    assert game.system(skeleton)["attributes"]["conditions"]["dead"] is True
    assert game.lastings(zombie)[0]["approach"] == 10


def test_searing_ends_another_clerics_flight_only_if_damage_ends_that(game):
    old_school, modern = game.cleric(), game.cleric(actors.dnd5e_cleric(level=5), at=(1, 3))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=90))
    game.configure(damage_ends_flight=False)
    game.turn(old_school, 6, 8, 30)
    game.configure(rule_set="5e-2024")
    game.click(modern, 1, 12)
    assert sorted(game.seconds_left(wight)) == [60, 1800]
    game.click(game.cleric(actors.dnd5e_cleric(level=5), at=(1, 4)), 1, 12)
    assert sorted(game.seconds_left(wight)) == [60, 1800]
