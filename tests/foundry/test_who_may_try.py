"""Who may try and on whom, and what the GM is asked along the way."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.texts import TEXTS
from turn_undead.rules.catalogue import catalogue

SPIRIT = actors.dnd5e_monster("Spirit", formula="", hp=0)


@pytest.mark.parametrize("state", ["0 hit points", "dead", "incapacitated", "unconscious"])
def test_a_fallen_cleric_cannot_turn_even_with_a_pool_in_hand(game, state):
    cleric, ghouls = game.cleric(), game.row(1)
    offer = game.click(cleric, 6, 1)
    game.set_hit_points(cleric, 0) if state == "0 hit points" else game.set_status(
        game.actor_uuid(cleric), state
    )
    assert "cannot turn undead" in offer.confirm().message
    assert game.states(ghouls) == [""]


def test_a_cleric_with_0_of_0_hit_points_is_only_blank(game):
    cleric, _ = game.cleric(), game.row(1)
    game.update(game.actor_uuid(cleric), {"system.attributes.hp": {"value": 0, "max": 0}})
    assert game.turn(cleric).answer["done"]


def test_one_attempt_a_round_unless_the_gm_allows_another(game):
    cleric, ghouls = game.cleric(), game.row(4)
    combat = game.combat(cleric, *ghouls)
    game.turn(cleric, 6, 8, 10, pick=ghouls[:1])
    assert "already tried this round" in game.click(cleric).message
    assert "did not allow it" in game.click(cleric, by="gm").reply("refuse").message
    assert len(game.rolled) == 3
    game.click(cleric, 6, 8, 10, by="gm").reply("allow").confirm(ghouls[1])
    assert game.gm_card.notes == ["You allowed a second attempt this round."]
    game.set_round(combat, 2)
    assert game.turn(cleric, pick=ghouls[2:3]).answer["done"]
    game.undo()
    assert "picker" in game.click(cleric).answer


@pytest.mark.parametrize("why", ["out of range", "fleeing", "immune"])
def test_aiming_only_at_one_that_cannot_be_turned_is_refused_and_never_widened(ose, why):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.row(3, actors.ose_monster("Zombie"))
    if why == "out of range":
        ose.configure(range=10)
    elif why == "fleeing":
        ose.turn(cleric, 7, 7, chosen=zombies[2:])
        assert ose.public_card.notes == ["Against the selected or targeted undead."]
    elif why == "immune":
        ose.update(zombies[2], {"flags.turn-undead.overrides.immune": True})
    play = ose.click(cleric, chosen=[cleric, zombies[2]])
    assert (play.message[:32], ose.states(zombies[:2])) == (
        "None of the selected or targeted",
        ["", ""],
    )


def test_the_pool_reaches_the_nearest_of_equals_first(ose):
    cleric, zombie = ose.cleric(actors.ose_cleric()), ose.actor(actors.ose_monster("Zombie"))
    far, near = ose.token(zombie, at=(9, 2)), ose.token(zombie, at=(2, 2))
    ose.turn(cleric, 7, 2)
    assert ose.states([far, near]) == ["", "turned"]
    assert ose.public_card.section("unaffected") == ["Creature 2"]


def test_someone_with_no_cleric_levels_is_refused_and_nothing_is_stored(game):
    fighter, _ = game.cleric(actors.dnd5e_cleric(level=0, other_levels=3)), game.row(1)
    play = game.click(fighter)
    assert ("no cleric levels" in play.message, play.answer["cannot_act"]) == (True, True)
    assert (game.pages, game.rolled) == ({}, [])


@pytest.mark.parametrize(("button", "asked_again"), [("always", False), ("once", True)])
def test_the_gm_settles_a_missing_holy_symbol(game, button, asked_again):
    cleric, ghouls = game.cleric(actors.dnd5e_cleric(symbol=False)), game.row(1)
    assert "without a holy symbol" in game.click(cleric).reply("no_symbol").message
    assert game.cards() == []
    assert game.click(cleric, 6, 8, 10).reply(button).confirm().answer == {"done": True}
    assert game.states(ghouls) == ["turned"]
    assert bool(game.click(cleric).question) == asked_again


def test_hit_dice_are_asked_for_once_and_remembered_for_the_kind(game):
    cleric, spirits = game.cleric(), game.row(2, SPIRIT)
    play = game.click(cleric, 6, 1, 8, 10)
    assert [each["label"] for each in play.question["inputs"]] == ["Spirit ×2: Hit dice"]
    assert "use hit dice such as" in play.reply(hit_dice="lots").question["problems"][0]
    assert play.question["inputs"][0]["value"] == "lots"
    play.reply(hit_dice="3+1").confirm()
    assert game.states(spirits) == ["dead", "turned"]
    [row] = game.gm_card.rows("remembered")
    assert (row["details"], row["buttons"][0]["action"]) == (["Hit dice: 3+1"], "facts")
    newcomer = game.token("Actor." + game.world.documents[spirits[0]]["actorId"])
    assert game.can_pick(cleric, newcomer)


@pytest.mark.parametrize("ending", ["dropped", "nobody"])
def test_an_answer_is_remembered_even_if_the_attempt_comes_to_nothing(game, ending):
    cleric = game.cleric(actors.dnd5e_cleric(symbol=False))
    game.row(int(ending == "dropped"))
    play = game.click(cleric).reply("always")
    assert game.gm_card.section("remembered") == ["Gadriel · Holy symbol: Yes"]
    if ending == "dropped":
        game.send("drop", attempt=play.answer["attempt"])
    assert game.click(cleric).question is None


def test_a_blank_answer_leaves_that_creature_out(game):
    cleric, _ = game.cleric(), game.row(1, SPIRIT)
    assert "Nothing in sight" in game.click(cleric).reply().message
    assert game.gm_card.section("left_out") == [
        "Spirit · a fact that these rules need was not given"
    ]


@pytest.mark.parametrize(
    ("reading", "dice"),
    [("no_effect", "1d20"), ("gives_advantage", "2d20kh"), ("gives_immunity", None)],
)
def test_the_gm_is_asked_once_about_a_feature_that_is_unclear(game, reading, dice):
    odd = actors.dnd5e_monster() | {
        "items": [actors.feature("Grave Soil", "It cannot be turned while in its tomb.")]
    }
    cleric, _ = game.cleric(), game.row(1, odd)
    play = game.click(cleric, 6, 8, 10)
    assert "Grave Soil" in play.question["inputs"][0]["hint"]
    play.reply(unclear_feature=reading)
    if dice:
        play.confirm()
    assert game.rolled[1:2] == ([dice] if dice else [])
    assert game.click(cleric).question is None


def test_a_doubtful_row_can_be_marked_undead_or_living_for_good(ose):
    cleric = ose.cleric(actors.ose_cleric())
    horrors = [
        token for _ in range(2) for token in ose.row(1, actors.ose_monster("Gnasher", "1d8"))
    ]
    ose.row(2, actors.ose_monster("Goblin", abilities=["Infravision"]))
    ose.click(cleric)
    gnashers, goblins = (row["buttons"] for row in ose.gm_card.rows("left_out"))
    assert "Saved for Gnasher" in ose.send("mark_undead", tokens=gnashers[0]["tokens"]).message
    ose.send("mark_living", tokens=goblins[1]["tokens"])
    ose.turn(cleric, 7, 7)
    assert (ose.states(horrors), ose.gm_card.rows("left_out")) == (["turned", "turned"], [])


def test_a_game_system_that_we_have_never_heard_of():
    def invented(name, **system):
        return {"name": name, "type": "character", "system": system, "items": []}

    game = Game(system="lanterns-and-lichyards")
    game.configure(
        hit_dice_path="system.menace", level_path=" piety.rank ", hit_points_path="system.vim.now"
    )
    lampwright = game.cleric(invented("Lampwright", piety={"rank": 2}))
    [known] = game.row(1, invented("Skeleton", menace="2+1", vim={"now": 7}))
    [blank] = game.row(1, invented("Zombie", menace=1, vim={"now": 0, "max": 0}))
    [pathless] = game.row(1, invented("Ghoul", menace=1))
    game.click(lampwright, 4, 1, 1, 1).reply("always").reply(dc=12).confirm(known, blank, pathless)
    assert (game.states([known, blank, pathless]), game.system(known)["vim"]["now"]) == (
        ["dead"] * 3,
        0,
    )
    assert "The path system.vim.now leads to no number" in game.gm_card.notes[0]
    assert id_of(pathless) in game.gm_card.text


@pytest.mark.parametrize("system", ["dnd5e", "unheard-of"])
def test_until_rules_are_chosen_the_first_click_puts_that_question_to_the_gm(system):
    game = Game(system=system)
    game.configure(rule_set="auto")
    cleric = game.cleric(level=3, dc=13, holy_symbol=True)
    game.token(game.actor(actors.dnd5e_monster(), undead=True, hit_dice=2))
    assert "has not chosen the rules" in game.click(cleric).reply(None).message
    assert (game.rolled, game.pages) == ([], {})
    assert game.click(cleric).reply("choose", rule_set="osric").answer["done"]
    assert game.gm_card.stats["Rules"].startswith("OSRIC")


@pytest.mark.parametrize("rules", catalogue())
def test_a_condition_on_turning_is_put_to_the_gm_under_every_rule_set(game, rules):
    game.configure(rule_set=rules)
    guard = actors.dnd5e_monster("Skeleton")
    guard["items"] = [actors.feature("Bound", "It cannot be turned while the altar stands.")]
    cleric, _ = game.cleric(evil=False, charisma_modifier=0), game.row(1, guard)
    assert "“Bound”" in game.click(cleric).question["inputs"][0]["hint"]


def test_in_an_unknown_system_the_gm_is_pointed_to_the_paths():
    game = Game(system="unheard-of")
    cleric = game.cleric()
    assert "Teach it this game system" in game.click(cleric).message
    assert (
        "Teach it this game system"
        in game.send("facts", tokens=[id_of(cleric)]).question["notes"][1]
    )


@pytest.mark.parametrize(("button", "told"), [(None, "did not allow"), ("evil", "did not save")])
def test_a_side_that_is_not_given_or_not_saved_ends_the_click(game, button, told):
    priest, _ = game.cleric(owner=None, disposition=-1), game.row(1)
    game.world.refuse = lambda write: write["kind"] in ("Actor", "Token")
    assert told in game.click(priest, by="gm").reply(button).message


def test_a_clerics_number_that_the_gm_leaves_blank_is_not_asked_for_again(ose):
    ose.configure(rule_set="5e-2014")
    cleric, _ = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    assert "is missing or out of range" in ose.click(cleric).reply().message


def test_the_gm_picks_the_column_of_one_that_cannot_be_placed(ose):
    ose.configure(rule_set="becmi")
    cleric = ose.cleric(actors.ose_cleric())
    [thing] = ose.row(1, actors.ose_monster("Gnasher", abilities=["Undead"]))
    asked = ose.click(cleric, 7, 7)
    [column] = asked.question["inputs"]
    assert [each["value"] for each in column["choices"][:3]] == ["", "skeleton", "zombie"]
    asked.reply(column="zombie")
    assert ose.states([thing]) == ["turned"]


def test_closing_a_question_about_an_unseen_creature_does_not_keep_the_player_waiting(game):
    game.configure(rule_set="5e-2014")
    cleric, [ghoul] = game.cleric(), game.row(1)
    [lich] = game.row(1, actors.dnd5e_monster("Lich", legendary=3))
    assert game.click(cleric, 1, 1, unseen=[lich]).reply(None).answer == {"done": True}
    assert game.states([ghoul, lich]) == ["turned", "turned"]


@pytest.mark.parametrize(
    ("rules", "statuses", "is_turned"),
    [
        ("5e-2014", ["blinded"], True),
        ("5e-2014", ["deafened"], True),
        ("5e-2014", ["blinded", "deafened"], False),
        ("5e-2024", ["blinded", "deafened"], True),
    ],
)
def test_only_the_2014_rules_spare_one_that_neither_sees_nor_hears(
    game, rules, statuses, is_turned
):
    game.configure(rule_set=rules)
    cleric, ghouls = game.cleric(), game.row(2)
    for status in statuses:
        game.set_status(game.actor_uuid(ghouls[0]), status)
    game.click(cleric, 1, 1)
    assert ("turned" in game.states(ghouls)[0]) == is_turned


def test_a_player_who_goes_ahead_with_nobody_in_sight_pays_for_it(game):
    game.configure(rule_set="5e-2014")
    cleric = game.cleric(actors.dnd5e_cleric(uses=2))
    asked = game.click(cleric)
    assert not asked.answer["done"]
    assert asked.choose("go_ahead").answer == {"done": True}
    assert game.item(cleric, "Channel Divinity")["system"]["uses"]["spent"] == 1


def test_a_player_who_aims_at_a_known_creature_out_of_range_is_refused_unasked(game):
    game.configure(rule_set="5e-2024")
    cleric, far = game.cleric(), game.monsters(1, at=(12, 2))
    assert "None of the selected" in game.click(cleric, chosen=far).message


def test_the_card_on_nobody_leaves_out_the_party_and_the_unseen(game):
    cleric, _, unseen = game.cleric(), game.cleric(at=(1, 3)), game.row(1)
    game.row(1, actors.dnd5e_monster("Wolf", kind="beast"))
    game.click(cleric, unseen=unseen)
    assert game.gm_card.section("left_out") == ["Wolf · not undead"]


def test_an_answer_is_for_its_own_kind_and_a_passing_one_is_asked_for_again(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    cursed = actors.dnd5e_monster("Cursed", system_bonuses={"abilities": {"save": "@curse"}})
    [other] = game.row(1, cursed)
    asked = game.click(cleric, 6, 8, 8, 10)
    [field] = asked.question["inputs"]
    assert (field["hint"], len(asked.question["notes"])) == (TEXTS["Ask"]["this_time"], 1)
    assert asked.reply(save_modifier="much").question["problems"]
    asked.reply(save_modifier="+9").confirm()
    assert game.states([ghoul, other]) == ["turned", ""]
    game.send("new_encounter")
    assert game.click(cleric).question["key"] == "numbers"


def test_namesakes_of_one_actor_share_a_field_and_others_have_their_own(game):
    cleric, spirit = game.cleric(), game.actor(SPIRIT)
    for name in ("Spirit", "Spirit 2"):
        game.token(spirit, name=name)
    [field] = game.click(cleric).question["inputs"]
    assert (field["hint"], "choices" in field) == (TEXTS["Ask"]["remembered"], False)
    game.token(spirit, name="Old Tom")
    assert len(game.click(cleric).question["inputs"]) == 3


def test_a_player_cannot_go_ahead_with_nobody_nor_learn_why_from_the_refusal(game):
    cleric, [wolf] = game.cleric(), game.row(1, actors.dnd5e_monster("Wolf", kind="beast"))
    refused = game.click(cleric, unwitnessed=[wolf], fields={"choices": {"nobody": "go_ahead"}})
    assert (refused.message, game.rolled) == (TEXTS["Refusal"]["nobody_there"], [])
    game.clear_chat()
    game.click(cleric, by="gm").choose("go_ahead")
    assert TEXTS["Note"]["allowed_nobody"] in game.gm_card.notes
    assert len(game.cards()) == 2


def test_only_a_click_that_could_never_work_is_turned_away_for_good(game):
    cleric, ghouls = game.cleric(), game.row(1)
    assert game.click(cleric, fields={"power": "rebuke"}).answer["cannot_act"]
    assert "cannot_act" not in game.click(cleric, unseen=ghouls).answer
    game.combat(cleric, *ghouls)
    game.turn(cleric, 6, 8, 10)
    assert "cannot_act" not in game.click(cleric).answer


def test_a_villain_with_no_level_is_refused_before_anyone_is_asked_its_side(game):
    thug = game.cleric(actors.dnd5e_cleric(level=0, other_levels=3), owner=None, disposition=-1)
    assert "no cleric levels" in game.click(thug, by="gm").message


def test_those_who_have_rolled_stay_in_while_the_gm_is_asked(game):
    game.configure(rule_set="5e-2014")
    cleric, undead = game.cleric(), game.row(1, actors.dnd5e_monster("Lich", legendary=3))
    assert game.click(cleric, 1).question["inputs"][0]["label"] == "Lich (1)"
    game.click(cleric, unheard=undead).reply(**{id_of(undead[0]): "keep"})
    assert game.states(undead) == ["turned"]


def test_dice_are_kept_on_a_card_when_the_cleric_falls_during_a_question(game):
    game.configure(rule_set="5e-2014")
    cleric, _ = game.cleric(), game.row(1, actors.dnd5e_monster("Lich", legendary=3))
    asked = game.click(cleric, 1)
    game.set_hit_points(cleric, 0)
    asked.reply()
    assert (game.gm_card.title, game.gm_card.notes) == (
        "Gadriel has an unfinished attempt",
        [asked.message],
    )


def test_a_pick_that_the_pool_cannot_pay_for_is_not_suggested_again(game):
    cleric, ghouls = game.cleric(), game.row(4)
    again = game.click(cleric, 6).confirm(*ghouls)
    assert again.picker["suggested"] == list(map(id_of, ghouls[:3]))
    assert again.confirm(*ghouls[1:]).answer == {"done": True}


def test_a_form_with_one_wrong_field_saves_none_of_the_others(game):
    cleric, [first], [second] = game.cleric(), game.row(1, SPIRIT), game.row(1, SPIRIT)
    before = game.snapshot()
    typed = {f"hit_dice__{id_of(first)}": 2, f"hit_dice__{id_of(second)}": "lots"}
    asked = game.click(cleric).reply(**typed)
    assert [each["value"] for each in asked.question["inputs"]] == ["2", "lots"]
    assert game.snapshot() == before


def test_holding_back_after_a_question_leaves_no_attempt_waiting(game):
    cleric = game.cleric(actors.dnd5e_cleric(symbol=False))
    asked = game.click(cleric, by="gm").reply("once")
    assert asked.answer["attempt"] == game.attempts("open")[0]["id"]
    asked.choose("hold_back")
    assert game.attempts("open") == []


def test_one_that_lacks_a_number_can_be_given_it_from_the_card(game):
    cleric, _, [spirit] = game.cleric(), game.row(1), game.row(1, SPIRIT)
    game.monsters(1, at=(3, 3), flags={"turn-undead": {"overrides": {"immune": True}}})
    game.click(cleric, 6, 8, 10).reply().confirm()
    first, second = game.gm_card.rows("left_out")
    assert [(each["action"], each["tokens"]) for each in first["buttons"]] == [
        ("facts", [id_of(spirit)])
    ]
    assert "buttons" not in second


@pytest.mark.parametrize(("disposition", "is_listed"), [(-1, True), (0, False)])
def test_one_of_no_known_type_is_listed_only_if_it_is_hostile(game, disposition, is_listed):
    cleric, _ = game.cleric(), game.row(1)
    game.row(1, actors.dnd5e_monster("Thing", kind=""), disposition=disposition)
    game.turn(cleric, 6, 8, 10)
    assert bool(game.gm_card.rows("left_out")) == is_listed


@pytest.mark.parametrize(
    ("nearer", "aim"),
    [({"hidden": True}, ""), ({}, "unseen"), ({"disposition": 0}, ""), ({}, "chosen")],
)
def test_of_a_linked_creatures_tokens_the_one_that_the_cleric_faces_counts(game, nearer, aim):
    cleric, ghoul = game.cleric(), game.actor(actors.dnd5e_monster())
    near = game.token(ghoul, (2, 2), actorLink=True, **nearer)
    far = game.token(ghoul, (5, 2), actorLink=True)
    aimed = {"unseen": {"unseen": [near]}, "chosen": {"chosen": [far]}}.get(aim, {})
    assert [row["token"] for row in game.click(cleric, 6, **aimed).picker["rows"]] == [id_of(far)]


def test_the_range_setting_is_in_the_scenes_own_units(game):
    game.world.documents[game.scene]["grid"] |= {"distance": 1.5, "units": "m"}
    game.configure(range=9)
    cleric, ghoul = game.cleric(at=(1, 1)), game.actor(actors.dnd5e_monster())
    near, far = game.token(ghoul, at=(7, 1)), game.token(ghoul, at=(8, 1))
    assert [game.can_pick(cleric, token) for token in (near, far)] == [True, False]


@pytest.mark.parametrize(("waited", "told"), [(0, "10 min"), (539, "2 min"), (599.5, "1 min")])
def test_the_wait_after_a_failure_is_that_of_the_latest_and_is_rounded_up(game, waited, told):
    game.configure(rule_set="basic-fantasy")
    cleric, _ = game.cleric(), game.row(1)
    for seconds in (600, waited):
        game.click(cleric, 1, 7)
        game.wait(seconds)
    assert f"cannot try again for {told}" in game.click(cleric).message


def test_an_attempt_is_over_if_the_rules_lose_its_power_before_any_roll(game):
    priest, _ = game.cleric(evil=True), game.row(1, SPIRIT)
    asked = game.click(priest, fields={"power": "rebuke"})
    game.configure(rule_set="5e-2014")
    assert asked.reply(hit_dice=2).message == TEXTS["Refusal"]["attempt_over"]
