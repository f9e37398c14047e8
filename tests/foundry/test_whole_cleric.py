"""Gear and domains at the table, and a necromancer's or a villain's own undead."""

import pytest

from standin import actors
from standin.table import id_of
from tests import clerics
from tests.clerics import EARTH, GLORY, IMPROVED, PHYLACTERY, SUN
from tests.foundry.game import Game
from tests.texts import TEXTS

EVIL = actors.d35e_cleric("Morgrave", alignment="Lawful Evil")
SKELETON = actors.d35e_monster()
WIGHT = actors.d35e_monster("Wight", 4)
USES = "system.attributes.turnUndeadUses"
LEVEL = "Level 12: Cleric 7, Improved Turning +1, and Phylactery of Undead Turning +4."


@pytest.fixture
def game():
    return Game(system="D35E", system_version="3.1.0")


def use(game, cleric, power, *dice, **options):
    return game.click(cleric, *dice, fields={"power": power}, **options)


def uses_of(game, cleric):
    return game.sheet(cleric)["system"]["attributes"]["turnUndeadUses"]


def own_skeletons(game, count):
    actor = game.actor(SKELETON, "player")
    return [game.token(actor, at=(2 + n, 3), disposition=1) for n in range(count)]


def command(game, *tokens):
    return game.send("command", tokens=list(map(id_of, tokens)))


def test_the_sums_are_on_the_gms_card_and_in_preview_and_a_revision_keeps_them(game):
    cleric, _ = game.cleric(clerics.cleric(IMPROVED, PHYLACTERY, GLORY)), game.row(1, WIGHT)
    sums = [
        LEVEL,
        "Check +4: Charisma +2 and Glory Domain +2.",
        "Pool +1d6: Glory Domain +1d6.",
    ]
    assert game.click(cleric, by="gm", kind="preview").form["notes"][1:] == sums
    game.click(cleric, 10, 9)
    assert (game.gm_card.notes, game.gm_card.stats["Pool (HD)"]) == (sums, 23)
    assert "Phylactery" not in game.public_card.text

    game.update(game.actor_uuid(cleric), {"flags.turn-undead.overrides": {"level_bonus": 5}})
    game.load_dice(12, 18)
    game.send("roll_again", attempt=game.gm_card.flag["id"])
    assert (game.gm_card.notes, game.gm_card.stats["Pool (HD)"]) == (sums, 32)


def test_an_item_is_named_until_it_is_dismissed_and_a_new_one_is_named_then(game):
    cleric, _ = game.cleric(clerics.cleric(EARTH)), game.row(1, WIGHT)
    game.click(cleric, 1, 2)
    [row] = game.gm_card.rows("not_applied")
    assert row["label"] == "Earth Domain"
    relic = clerics.gear("Relic; old", says="It adds 1 to turning checks.")
    game.world.documents[game.actor_uuid(cleric)]["items"].append(relic | {"_id": "relic"})
    dismiss = row["buttons"][1]["tokens"]
    game.send("dismiss", tokens=dismiss, attempt=game.gm_card.flag["id"]).go_on()
    assert game.gm_card.section("not_applied") == ["Relic; old"]
    game.send("dismiss", tokens=game.gm_card.rows("not_applied")[0]["buttons"][1]["tokens"])
    game.undo()
    game.click(cleric, 1, 2)
    assert "Turned" in game.gm_card.text
    assert "Not applied" not in game.gm_card.text


def test_giving_an_items_bonus_dismisses_that_item_alone_and_counts_from_then_on(game):
    relic = clerics.gear("Relic", says="You turn as if two levels higher.")
    cleric, _ = game.cleric(clerics.cleric(relic, EARTH)), game.row(1, WIGHT)
    game.click(cleric, 1, 2)
    give = game.gm_card.rows("not_applied")[0]["buttons"][0]["tokens"]
    form = game.send("facts", tokens=give, attempt=game.gm_card.flag["id"])
    assert "from the next turning" in form.reply("save", actor__level_bonus=2).message
    form.go_on()
    assert (game.gm_card.section("not_applied"), game.gm_card.stats["Level"]) == (
        ["Earth Domain"],
        7,
    )
    game.undo()
    game.click(cleric, 1, 2)
    assert (game.gm_card.section("not_applied"), game.gm_card.stats["Level"]) == (
        ["Earth Domain"],
        9,
    )


def test_turning_facts_add_levels_and_dice_of_any_size(game):
    cleric, _ = game.cleric(clerics.cleric()), game.row(1, WIGHT)
    form = game.send("facts", tokens=[id_of(cleric)])
    assert "dice to add" in form.reply("save", actor__pool_bonus="-1d4").question["problems"][0]
    form.reply("save", actor__level_bonus=2, actor__pool_bonus="1d4 + 1")
    game.click(cleric, 10, 7, 3)
    assert game.rolled == ["1d20 + 2d6 + 1d4"]
    assert game.gm_card.stats["Pool (HD)"] == 7 + 3 + 1 + 9 + 2


def test_a_greater_turning_costs_both_and_comes_back_by_undo_or_rest(game):
    cleric, wights = game.cleric(clerics.cleric(SUN)), game.row(4, WIGHT)
    start = game.snapshot()
    offered = game.click(cleric, 10, 7)
    assert [each["value"] for each in offered.form["buttons"]] == ["turn", "greater"]
    offered.choose("greater")
    assert (game.states(wights), uses_of(game, cleric)) == (["dead"] * 4, 4)
    game.undo()
    assert game.snapshot() == start

    use(game, cleric, "greater", 10, 7, chosen=wights[:1])
    assert "today's greater turning" in use(game, cleric, "greater").message
    other = game.cleric(clerics.cleric(SUN), at=(1, 3))
    game.update(game.actor_uuid(other), {USES: 1})
    assert game.click(other).form["key"] == "power"
    assert use(game, cleric, "greater", by="gm").question["key"] == "no_greater_turning"
    game.send("drop", attempt=game.attempts("open")[0]["id"])
    assert game.click(cleric, 10, 7).answer["done"]
    assert game.states(wights) == ["dead", *["turned"] * 3]

    game.update(game.actor_uuid(cleric), {USES: 5})
    game.click(cleric, 10, 7).choose("greater")
    assert game.states(wights) == ["dead"] * 4


def test_a_rest_is_remembered_once_an_ordinary_turning_has_followed_it(game):
    cleric, wights = game.cleric(clerics.cleric(SUN)), game.row(2, WIGHT)
    use(game, cleric, "greater", 10, 7, chosen=wights[:1])
    game.update(game.actor_uuid(cleric), {USES: 5})
    use(game, cleric, "turn", 10, 7)
    use(game, cleric, "greater", 10, 7)
    assert game.states(wights) == ["dead"] * 2


def test_a_player_can_aim_at_their_own_undead_which_are_otherwise_left_alone(game):
    priest, [zombie] = game.cleric(EVIL), game.row(1, actors.d35e_monster("Zombie", 3))
    own = own_skeletons(game, 2)
    use(game, priest, "rebuke", 10, 7, chosen=own[:1])
    assert game.states([zombie, *own]) == ["", "commanded", ""]
    assert any("sees through its eyes" in note for note in game.gm_card.notes)
    use(game, priest, "rebuke", 10, 7)
    assert game.states([zombie, *own]) == ["rebuked", "commanded", ""]
    assert "Skeleton · belongs to the cleric's player" in game.gm_card.section("left_out")


def test_a_necromancer_bolsters_their_own_undead_with_no_enemy_in_sight(game):
    priest, own = game.cleric(EVIL), own_skeletons(game, 2)
    use(game, priest, "bolster", 10)
    assert game.states(own) == ["bolstered"] * 2


def test_another_players_undead_stay_a_secret(game):
    priest = game.cleric(EVIL, owner="player2")
    assert (
        use(game, priest, "rebuke", by="player2", chosen=own_skeletons(game, 1)).form["key"]
        == "none_known"
    )


@pytest.mark.parametrize("rules", ["d20", "bx", "potency", "save"])
def test_a_villains_own_troops_cower_only_if_chosen(game, rules):
    game.configure(rule_set=rules)
    priest = game.cleric(EVIL, owner=None, disposition=-1, dc=20)
    [wight] = game.row(1, WIGHT)
    game.fate = lambda die, index: 15 if die["key"].startswith("save") else die["faces"]
    assert game.click(priest, by="gm", kind="preview", fields={"power": "rebuke"}).form["sections"]
    game.turn(priest, by="gm", fields={"power": "rebuke"})
    assert game.states([wight]) == [""]
    assert "on the cleric's own side, so it does not cower" in game.gm_card.of(wight)
    game.turn(priest, by="gm", fields={"power": "rebuke"}, chosen=[wight])
    assert game.states([wight]) == ["rebuked"]


def test_an_undead_priest_bolsters_himself_with_the_others(game):
    sheet = actors.d35e_cleric("Morgrave", alignment="Lawful Evil")
    sheet["system"]["attributes"]["creatureType"] = "undead"
    priest, [skeleton] = game.cleric(sheet, owner=None, disposition=-1), game.row(1, SKELETON)
    start = game.snapshot()
    use(game, priest, "bolster", 20, by="gm", chosen=[priest])
    assert game.states([priest, skeleton]) == ["bolstered"] * 2
    game.undo()
    assert game.snapshot() == start


def test_undead_mastery_makes_room_for_ten_times_the_level(game):
    mastery = clerics.stock("Undead Mastery")
    priest = game.cleric(clerics.cleric(mastery, level=2, alignment="Lawful Evil"))
    skeletons = game.row(5, SKELETON)
    use(game, priest, "rebuke", 10, 7)
    assert game.states(skeletons) == ["commanded"] * 5
    assert game.send("servants").form["sections"][0]["shared"] == ["room for 15 more of 20 HD"]


def test_the_gm_says_who_serves_and_is_told_when_that_passes_the_limit(game):
    priest, wights = game.cleric(EVIL), game.row(2, WIGHT)
    assert command(game, wights[0]).message == "Serving Morgrave: Wight."
    assert not any("limit" in note for note in game.cards()[-1].notes)
    command(game, priest, *wights)
    assert "commands 8 HD, which is past the limit of 4" in game.cards()[-1].notes[-1]
    for wight in wights:
        assert game.sheet(wight)["ownership"]["player"] == 3
        assert game.world.documents[wight]["disposition"] == 1
    assert (game.rolled, uses_of(game, priest)) == ([], 5)

    rival = game.cleric(EVIL, owner="player2", at=(5, 5), disposition=0)
    asked = command(game, wights[0])
    assert asked.question["inputs"][0]["value"] == id_of(priest)
    asked.reply(cleric=id_of(rival))
    assert game.sheet(wights[0])["ownership"] == {"player": 0, "player2": 3}
    game.set_hit_points(rival, -10)
    game.upkeep()
    assert (game.states(wights), game.world.documents[wights[0]]["disposition"]) == (
        ["", "commanded"],
        -1,
    )


def test_commanding_by_hand_needs_a_gm_a_master_and_a_write_that_lands(game):
    game.cleric(actors.d35e_cleric())
    [wight] = game.row(1, WIGHT)
    assert "No cleric who commands" in command(game, wight).message
    game.cleric(EVIL, at=(5, 5))
    assert not game.send("command", by="player", tokens=[id_of(wight)]).answer["done"]
    game.refusals = [True]
    assert "did not save" in command(game, wight).message
    assert (game.states([wight]), game.world.documents[wight]["disposition"]) == ([""], -1)
    game.refusals = [False, True]
    assert "did not save" in command(game, wight, *game.row(1, WIGHT)).message


@pytest.mark.parametrize(
    ("version", "told"), [("2.4.3", 1), ("3.0.12", 1), ("3.1", 0), ("10.0", 0)]
)
def test_the_gm_is_told_once_that_an_old_d35e_deletes_our_effects(version, told):
    game = Game(system="D35E", system_version=version)
    game.configure(rule_set="d20", sheet_feature=True)
    game.send("welcome")
    assert len(game.cards()) == told
    game.clear_chat()
    game.send("welcome")
    assert game.cards() == []


def test_commanding_by_hand_passes_over_the_dead_and_the_living_and_needs_hit_dice(game):
    game.cleric(EVIL, owner=None)
    game.set_hit_points(game.cleric(EVIL, at=(1, 3)), -10)
    [wight, slain], [wolf] = game.row(2, WIGHT), game.row(1, actors.d35e_monster(kind="animal"))
    [unread] = game.row(1, actors.d35e_monster("Thing", "lots"))
    game.set_hit_points(slain, 0)
    assert "Nobody was commanded" in command(game, slain, wolf).message
    assert "hit dice of Thing" in command(game, wight, unread).message
    assert command(game, wight, slain, wolf).answer["done"]
    assert game.states([wight, slain, wolf]) == ["commanded", "", ""]
    assert not any(TEXTS["Note"]["sight_and_sheet"] in card.notes for card in game.cards())


def test_nobody_is_commanded_if_the_gm_closes_the_question_or_the_rules_lack_it(game):
    game.cleric(EVIL), game.cleric(EVIL, at=(1, 3))
    [wight] = game.row(1, WIGHT)
    assert not command(game, wight).reply(None).answer["done"]
    game.configure(rule_set="shadowdark")
    assert "nobody commands" in command(game, wight).message
    assert game.states([wight]) == [""]


def test_commanding_by_hand_ends_a_flight_and_the_player_can_tell_their_servants_apart(game):
    good, priest = game.cleric(actors.d35e_cleric()), game.cleric(EVIL, at=(1, 3))
    wights = game.row(2, actors.d35e_monster("Wight", 3))
    game.click(good, 15, 7)
    command(game, priest, *wights)
    assert game.states([priest, *wights]) == ["", "commanded", "commanded"]
    form = game.send("servants", by="player").form
    rows = form["sections"][0]["rows"]
    assert [(row["token"], row["label"], row["details"]) for row in rows] == [
        (id_of(wight), f"Creature {number}", ["3 HD"]) for number, wight in enumerate(wights, 1)
    ]
    assert (form["notes"], form["live"]) == ([], True)
    game.send("release", by="player", tokens=rows[0]["buttons"][0]["tokens"])
    assert game.states(wights) == ["", "commanded"]
    assert game.send("servants", by="player2").form["notes"] == [TEXTS["Ask"]["no_servants"]]


def test_an_undead_priest_who_is_selected_alone_serves_and_with_another_commands(game):
    game.cleric(EVIL)
    lich = game.cleric(actors.d35e_cleric("Lich", alignment="CE"), None, (5, 5), undead=True)
    [wight] = game.row(1, WIGHT)
    assert command(game, lich, wight).message == "Serving Lich: Wight."
    assert command(game, lich).message == "Serving Morgrave: Lich."


def test_servants_by_hand_keep_the_numbers_that_their_player_knows_them_by(game):
    priest, wights = game.cleric(EVIL), game.row(2, WIGHT)
    command(game, wights[1])
    use(game, priest, "rebuke", 15, 7)
    assert game.public_card.section("rebuked") == ["Creature 2 · 10 rounds"]


@pytest.mark.parametrize(
    ("items", "creatures", "is_folded"), [(2, 4, False), (3, 4, True), (1, 5, True)]
)
def test_what_is_not_applied_takes_one_line_on_a_long_card(game, items, creatures, is_folded):
    relics = [clerics.gear(f"Relic {n}", says="It adds 1 to turning checks.") for n in range(items)]
    cleric, _ = game.cleric(clerics.cleric(*relics)), game.row(creatures, WIGHT)
    game.click(cleric, 1, 2)
    not_applied, results, *_ = game.gm_card.sections
    assert not_applied.get("folded", False) == ("Relic 0" in not_applied["title"]) == is_folded
    assert results["folded"] == (creatures > 4)
