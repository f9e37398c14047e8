"""Seeing it coming, overruling it, rolling again, and turning by hand."""

from itertools import permutations

import pytest

from standin import actors
from standin.table import STATUS, id_of
from tests.foundry.game import Game
from tests.texts import TEXTS
from turn_undead.rules.catalogue import catalogue, powers_of


def on_the_card(game, kind, *tokens):
    card = next(card for card in reversed(game.cards()) if card.flag["state"] == "applied")
    return game.send(kind, attempt=card.flag["id"], tokens=list(map(id_of, tokens)) or None)


def preview(game, cleric, **typed):
    play = game.click(cleric, by="gm", kind="preview")
    return (play.choose("level", **typed) if typed else play).form


def bars(form):
    return {
        row["label"]: [share["chance"] for share in row["bar"] if share["chance"]]
        for row in form["sections"][0]["rows"]
    }


def test_the_preview_shows_chances_and_who_is_left_out_and_changes_nothing(ose):
    cleric = ose.cleric(actors.ose_cleric(level=1))
    ose.row(2, actors.ose_monster("Skeleton", "1d8"))
    ose.row(1, actors.ose_monster("Gnasher", abilities=["Infravision"]))
    before = ose.snapshot()
    form = preview(ose, cleric)
    # On 2d6, 7 or more comes up 21 times in 36.
    assert bars(form) == {"Skeleton ×2": [round(21 / 36, 4)]}
    assert [(each["number"], each["chance"]) for each in form["histograms"][0]["bins"]] == [
        (0, round(15 / 36, 4)),
        (1, 0),
        (2, round(21 / 36, 4)),
    ]
    assert form["sections"][1]["rows"][0]["buttons"][0]["label"] == "Mark as undead"
    assert bars(preview(ose, cleric, modifier=1)) == {"Skeleton ×2": [round(26 / 36, 4)]}
    assert bars(preview(ose, cleric, level=4)) == {"Skeleton ×2": [1]}
    assert "use a whole number" in preview(ose, cleric, level="high")["problems"][0]
    assert (ose.snapshot(), ose.pages, ose.rolled, ose.messages) == (before, {}, [], [])


@pytest.mark.parametrize(
    ("rules", "power"),
    [(name, power) for name, each in catalogue().items() for power in powers_of(each)],
)
def test_the_preview_draws_every_power_of_every_rule_set(game, rules, power):
    holy = actors.dnd5e_paladin() if power == "unholy" else actors.dnd5e_cleric(level=5)
    cleric, ghouls = game.cleric(holy, charisma_modifier=2), game.row(2)
    game.turn(game.cleric(at=(1, 4)), 6, 8, 10, pick=ghouls[:1])
    form = preview(game, cleric, rules=rules, power=power)
    assert (form["problems"], any(map(sum, bars(form).values()))) == ([], True)


@pytest.mark.parametrize("outcomes", list(permutations(["destroyed", "turned", "resisted"])))
def test_a_row_can_be_changed_to_any_other_outcome_and_undo_still_takes_back_the_whole(
    game, outcomes
):
    cleric, ghouls = game.cleric(), game.row(2)
    game.combat(cleric, *ghouls)
    start = game.snapshot()
    save = {"destroyed": 1, "turned": 8, "resisted": 20}[outcomes[0]]
    game.turn(cleric, 6, save, 8, 10, 10)
    for outcome in (*outcomes[1:], outcomes[0]):
        assert on_the_card(game, "overrule", ghouls[0]).reply(outcome).answer == {"done": True}
        state = {"destroyed": "dead", "turned": "turned", "resisted": ""}[outcome]
        assert (game.states(ghouls), game.hit_points(ghouls[0])) == (
            [state, "turned"],
            0 if state == "dead" else 9,
        )
        assert game.public_card.rows(outcome)[0]["token"] == id_of(ghouls[0])
        assert ("by your ruling" in game.gm_card.of(ghouls[0])) == (outcome != outcomes[0])
        assert game.can_pick(cleric, ghouls[0]) == (outcome == "turned")
    assert len(game.cards()) == 2
    game.undo()
    assert game.snapshot() == start


def test_overruling_gives_back_damage_and_legendary_resistance(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5, uses=2))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=82))
    [lich] = game.row(1, actors.dnd5e_monster("Lich", hp=90, legendary=3))
    game.click(cleric, 1, 1, 18).reply()
    game.set_hit_points(wight, 63)
    on_the_card(game, "overrule", wight).reply("resisted")
    on_the_card(game, "overrule", lich).reply("turned")
    assert (game.hit_points(wight), game.hit_points(lich)) == (81, 72)
    assert game.system(lich)["resources"]["legres"]["spent"] == 0
    assert game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == 1


def test_an_overruling_that_foundry_refuses_leaves_the_turning_as_it_was(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.world.refuse = lambda write: "system.attributes.hp.value" in write.get("data", {})
    assert "stands as it was" in on_the_card(game, "overrule", *ghouls).reply("destroyed").message
    assert (game.states(ghouls), game.public_card.title) == (
        ["turned"],
        "Gadriel turns undead: 1 flees",
    )
    assert game.undo().answer["done"]


@pytest.mark.parametrize(("pool", "states"), [(7, ["turned", "turned"]), (2, ["", "turned"])])
def test_mark_as_undead_brings_the_creature_in_on_the_dice_already_rolled(ose, pool, states):
    cleric, zombie = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    gnasher = ose.row(1, actors.ose_monster("Gnasher", "1d8"))
    ose.click(cleric, 7, pool)
    on_the_card(ose, "mark_undead", *gnasher).go_on()
    assert (ose.states(zombie + gnasher), len(ose.rolled)) == (states, 1)
    assert on_the_card(ose, "overrule", *gnasher).question
    assert ose.gm_card.rows("left_out") == []
    ose.undo()
    assert ose.states(zombie + gnasher) == ["", ""]


@pytest.mark.parametrize(("pool", "state"), [(7, "turned"), (6, "")])
def test_under_pool_and_saves_it_comes_in_if_what_is_left_of_the_pool_pays_for_it(ose, pool, state):
    ose.configure(rule_set="save")
    cleric = ose.cleric(actors.ose_cleric(), dc=13, holy_symbol=True)
    ose.row(2, actors.ose_monster("Zombie"))
    gnasher = ose.row(1, actors.ose_monster("Gnasher", "3d8"))
    ose.turn(cleric, pool, 20, 20, 8, 10)
    assert on_the_card(ose, "mark_undead", *gnasher).go_on().answer == {"done": True}
    assert ose.states(gnasher) == [state]


def test_mark_as_living_takes_the_doubt_off_the_card(ose):
    cleric, _ = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    gnasher = ose.row(1, actors.ose_monster("Gnasher", "1d8"))
    ose.click(cleric, 7, 7)
    on_the_card(ose, "mark_living", *gnasher).go_on()
    assert (ose.gm_card.rows("left_out"), ose.states(gnasher)) == ([], [""])


def test_roll_again_is_one_click_and_pays_once():
    game = Game(system="D35E")
    cleric, undead = (
        game.cleric(actors.d35e_cleric()),
        game.row(1, actors.d35e_monster("Zombie", 4)),
    )
    game.combat(cleric, *undead)
    game.click(cleric, 1, 7, 15, 7)
    play = on_the_card(game, "roll_again")
    assert play.answer == {"done": True}
    assert play.again().run().answer == {"done": True}
    assert (
        game.states(undead),
        game.system(cleric)["attributes"]["turnUndeadUses"],
        len(game.rolled),
    ) == (["turned"], 4, 2)


def test_roll_again_gives_a_lost_spell_back_and_keeps_the_creatures_own_rolls():
    game = Game(system="shadowdark")
    priest, undead = (
        game.cleric(actors.shadowdark_priest()),
        game.row(1, actors.shadowdark_monster()),
    )
    game.click(priest, 2, 10, 15, 15)
    on_the_card(game, "roll_again")
    assert (game.item(priest, "Turn Undead")["system"]["lost"], game.states(undead)) == (
        False,
        [""],
    )
    on_the_card(game, "roll_again")
    assert (game.states(undead), len(game.rolled)) == (["turned"], 4)
    game.load_dice(2)
    on_the_card(game, "roll_again")
    assert (game.item(priest, "Turn Undead")["system"]["lost"], game.states(undead)) == (True, [""])


def test_where_the_cleric_rolls_nothing_there_is_no_roll_again(game):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(), game.row(1)
    game.click(cleric)
    assert "Roll again" not in game.gm_card.buttons


@pytest.mark.parametrize("by_status", [False, True])
def test_one_that_is_turned_by_hand_flees_from_the_nearest_cleric(game, by_status):
    game.cleric(actors.dnd5e_cleric("Far"), at=(1, 5))
    game.cleric(actors.dnd5e_cleric("Near"), at=(11, 5))
    [ghoul] = game.monsters(1, at=(9, 5))
    if by_status:
        game.create("ActiveEffect", {"statuses": [STATUS]}, game.actor_uuid(ghoul))
    game.load_dice(10)
    assert game.send("turn_by_hand", tokens=[id_of(ghoul)]).message == "Turned: Ghoul."
    assert (game.states([ghoul]), game.seconds_left(ghoul)) == (["turned"], [600])
    game.set_round(game.combat(ghoul), 1)
    assert (game.gm_card.title, game.gm_card.stats) == (
        "Ghoul flees from Near",
        {"Time left": "10 min"},
    )
    game.send("flee")
    assert game.place_of(ghoul)[0] < 9


def test_with_no_cleric_the_gm_is_asked_from_whom_it_flees(game):
    fighter, [ghoul] = (
        game.cleric(actors.dnd5e_cleric("Fighter", level=0, other_levels=3)),
        game.row(1),
    )
    play = game.send("turn_by_hand", tokens=[id_of(ghoul)])
    assert play.reply(cleric=id_of(fighter)).answer["done"]
    assert game.lastings(ghoul)[0]["name"] == "Fighter"


@pytest.mark.parametrize("why", ["it is dead", "there is nobody else"])
def test_one_that_cannot_be_turned_by_hand_does_not_keep_the_status(game, why):
    [ghoul] = game.row(1)
    if why == "it is dead":
        game.cleric()
        game.set_hit_points(ghoul, 0)
    game.create("ActiveEffect", {"statuses": [STATUS]}, game.actor_uuid(ghoul))
    assert game.send("turn_by_hand", tokens=[id_of(ghoul)]).message.startswith("Nothing was turned")
    assert game.states([ghoul]) == [""]


def test_turning_by_hand_takes_the_living_but_not_the_cleric_and_ends_cowering(game):
    priest, cleric = game.cleric(evil=True, at=(2, 3)), game.cleric(actors.dnd5e_cleric("Good"))
    [ghoul], [wolf] = game.row(1), game.row(1, actors.dnd5e_monster("Wolf", kind="beast"))
    game.turn(priest, 6, 8, 10, fields={"power": "rebuke"})
    selected = [id_of(each) for each in (cleric, ghoul, wolf)]
    game.world.refuse = lambda write: write["kind"] == "ActiveEffect"
    assert "did not save" in game.send("turn_by_hand", tokens=selected).message
    game.world.refuse = lambda write: False
    game.send("turn_by_hand", tokens=selected)
    assert game.states([cleric, ghoul, wolf]) == ["", "turned", "turned"]
    assert game.lastings(ghoul)[0]["name"] == "Good"


@pytest.mark.parametrize(("disposition", "asks"), [(0, False), (-1, True)])
def test_it_flees_from_a_neutral_cleric_unless_that_is_hostile(disposition, asks):
    game = Game(system="D35E")
    game.cleric(actors.d35e_cleric(alignment="Neutral"), disposition=disposition)
    [zombie] = game.row(1, actors.d35e_monster("Zombie"))
    assert bool(game.send("turn_by_hand", tokens=[id_of(zombie)]).question) == asks


@pytest.mark.parametrize(("button", "done"), [(None, False), ("turned", True)])
def test_overruling_to_nothing_or_to_what_it_is_changes_nothing(game, button, done):
    cleric, [ghoul], [bystander] = game.cleric(), game.row(1), game.row(1, hidden=True)
    game.turn(cleric, 6, 8, 10)
    before = game.snapshot()
    assert on_the_card(game, "overrule", ghoul).reply(button).answer["done"] == done
    assert "but not changed" in on_the_card(game, "overrule", bystander).message
    assert game.snapshot() == before


@pytest.mark.parametrize(
    ("button", "choice", "states"),
    [("continue", "spend", [""]), ("continue", "keep", ["turned"]), (None, "keep", [""])],
)
def test_a_new_failure_on_roll_again_asks_about_legendary_resistance(game, button, choice, states):
    cleric, liches = game.cleric(), game.row(1, actors.dnd5e_monster("Lich", "9d8", legendary=3))
    game.click(cleric, 6)
    game.load_dice(12, 8, 10)
    asked = on_the_card(game, "roll_again").confirm(*liches)
    assert asked.reply(button, **{id_of(liches[0]): choice}).answer["done"] == bool(button)
    assert game.states(liches) == states
    assert game.system(liches[0])["resources"]["legres"]["spent"] == (choice == "spend")


@pytest.mark.parametrize(("button", "state"), [("continue", "turned"), (None, "")])
def test_one_that_is_let_in_is_asked_for_the_hit_dice_that_it_lacks(ose, button, state):
    cleric, _ = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    [thing] = ose.row(1, actors.ose_monster("Zombie", "lots"), hidden=True)
    ose.click(cleric, 7, 12)
    assert on_the_card(ose, "include", thing).reply(button, hit_dice=2).answer["done"] == bool(
        button
    )
    assert ose.states([thing]) == [state]


def test_include_brings_one_into_an_attempt_that_was_aimed_at_another(ose):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.row(2, actors.ose_monster("Zombie"))
    zombies += ose.row(1, actors.ose_monster("Zombie"), hidden=True)
    ose.click(cleric, 7, 12, chosen=zombies[:1])
    on_the_card(ose, "reconsider", zombies[1])
    on_the_card(ose, "include", zombies[2])
    assert ose.states(zombies) == ["turned", "", "turned"]


def test_roll_again_does_not_lengthen_the_wait_after_a_failure(game):
    game.configure(rule_set="basic-fantasy")
    cleric, _ = game.cleric(), game.row(1)
    game.click(cleric, 1, 7)
    game.wait(240)
    game.load_dice(2, 7)
    on_the_card(game, "roll_again")
    assert "cannot try again for 6 min" in game.click(cleric).message


def test_revising_a_second_turning_keeps_the_later_end_of_the_first(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 30)
    game.wait(60)
    game.turn(cleric, 6, 1, pick=[ghoul])
    game.wait(60)
    game.load_dice(10)
    on_the_card(game, "overrule", ghoul).reply("turned")
    assert (game.states([ghoul]), game.seconds_left(ghoul)) == (["turned"], [28 * 60])


def test_whom_it_flees_from_is_offered_with_the_nearest_friend_first_and_no_corpse(game):
    fighter = actors.dnd5e_cleric("Fighter", level=0, other_levels=3)
    [ghoul, wight] = game.row(2)
    far, near, slain = (game.cleric(fighter, at=(column, 2)) for column in (9, 5, 3))
    game.set_status(game.actor_uuid(slain), "dead")
    [which] = game.send("turn_by_hand", tokens=[id_of(ghoul)]).question["inputs"]
    assert [each["value"] for each in which["choices"]] == list(map(id_of, (near, far, wight)))
    assert which["value"] == id_of(near)


def test_an_undead_cleric_can_be_turned_by_hand_and_that_follows_the_rule_set(game):
    game.configure(rule_set="bx")
    game.cleric()
    priest = game.cleric(at=(3, 3), undead=True)
    game.send("turn_by_hand", tokens=[id_of(priest)])
    assert game.lastings(priest)[0]["lapse"]["world_time"] == game.world.time + 3600


def test_the_gms_card_says_what_was_hidden_overridden_or_dealt(game):
    game.configure(rule_set="5e-2024", fleeing="off")
    cleric = game.cleric(actors.dnd5e_cleric(level=5), dc=15)
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=30))
    game.click(cleric, 1, 12, by="gm", unwitnessed=[wight])
    assert {"12 damage to its 30 hit points", "not shown to players"} <= game.gm_card.of(wight)
    assert TEXTS["Note"]["overridden"] in game.gm_card.notes
    assert game.gm_card.buttons == ["Stop them fleeing", "Roll again", "Undo"]


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_nameless_priest_can_be_revealed_only_if_players_saw_the_turning(game, is_seen):
    game.configure(rule_set="basic-fantasy")
    export = actors.dnd5e_monster("Abbot", kind="humanoid")
    priest, _ = game.cleric(export, owner=None, level=1), game.row(1)
    game.click(priest, 1, 7, by="gm", unwitnessed=[] if is_seen else [priest])
    assert game.gm_card.buttons[2:] == ["New encounter", "Reveal Abbot"][: 1 + is_seen]
    assert (TEXTS["Note"]["cleric_unseen"] in game.gm_card.notes) != is_seen


def test_two_clerics_flights_are_apart_and_an_earlier_longer_one_is_said_to_stand(game):
    cleric, other, [ghoul] = game.cleric(), game.cleric(at=(1, 3)), game.row(1)
    game.turn(cleric, 6, 8, 30)
    game.turn(other, 6, 8, 10, pick=[ghoul])
    assert sorted(game.seconds_left(ghoul)) == [600, 1800]
    game.wait(90)
    game.turn(cleric, 6, 8, 10, pick=[ghoul])
    assert "29 min, from before" in game.gm_card.of(ghoul)


def test_one_that_is_marked_undead_and_is_immune_is_listed_as_that(ose):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    [thing] = ose.row(1, actors.ose_monster("Gnasher", biography="It cannot be turned."))
    ose.click(cleric, 7, 7, chosen=[*zombies, thing])
    assert ose.gm_card.section("left_out") == [f"Gnasher · {TEXTS['Reason']['presumed_living']}"]
    on_the_card(ose, "mark_undead", thing).go_on()
    assert ose.gm_card.section("left_out") == ["Gnasher · immune to turning"]


def test_a_row_is_offered_every_other_outcome_and_then_stands_apart(game):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 8, 8, 10, 10)
    asked = on_the_card(game, "overrule", ghouls[0])
    assert [each["value"] for each in asked.question["buttons"]] == ["destroyed", "resisted"]
    asked.reply("resisted")
    [row] = game.gm_card.rows("unusual")
    assert (row["token"], row["details"][:2]) == (id_of(ghouls[0]), ["Resisted", "by your ruling"])


def test_the_gms_picker_marks_the_unseen_and_offers_the_likeliest_hit_dice(game):
    cleric, [wise] = game.cleric(), game.row(1, actors.dnd5e_monster("Sage", "3d8", wisdom=30))
    [dull] = game.row(1, actors.dnd5e_monster("Zombie", "4d8", wisdom=3))
    picker = game.click(cleric, 6, by="gm", unwitnessed=[dull]).picker
    assert ["not shown to players" in row["details"] for row in picker["rows"]] == [False, True]
    assert [each["tokens"] for each in picker["presets"]] == [[id_of(wise)]] * 2 + [[id_of(dull)]]


@pytest.mark.parametrize(("hidden", "folded"), [(True, False), (False, True)])
def test_those_left_out_are_folded_away_unless_the_gm_can_do_something(game, hidden, folded):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(), game.row(1)
    game.monsters(1, hidden=hidden, at=(3, 3) if hidden else (15, 3))
    game.click(cleric, 1)
    [left_out] = [each for each in game.gm_card.sections if each["name"] == "left_out"]
    assert left_out["folded"] == folded
