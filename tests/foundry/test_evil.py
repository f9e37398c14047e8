"""Evil clerics at the table: rebuking, commanding, dispelling and bolstering."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game

EVIL = actors.d35e_cleric("Morgrave", alignment="Lawful Evil")
GHOUL = actors.d35e_monster("Zombie", 3)


@pytest.fixture
def d35e():
    return Game(system="D35E", system_version="2.4")


def use(game, cleric, power, *dice, by="player", **aim):
    play = game.click(cleric, *dice, by=by, fields={"power": power}, **aim)
    return play.choose("go_ahead") if "form" in (play.answer or {}) else play


def side_and_owners(game, token):
    levels = {user: level for user, level in game.sheet(token)["ownership"].items() if level}
    return game.world.documents[token]["disposition"], levels


def serving(game, by="gm"):
    sections = game.send("servants", by=by).form["sections"]
    return [
        (each["title"], *each["shared"], [row["label"] for row in each["rows"]])
        for each in sections
    ]


@pytest.mark.parametrize("rules", ["bx", "osric", "potency", "save"])
def test_a_hostile_cleric_destroys_nothing_until_the_gm_has_said_whose_side_it_is_on(game, rules):
    game.configure(rule_set=rules)
    priest = game.cleric(actors.dnd5e_cleric("Priest", level=9), owner=None, disposition=-1)
    undead = game.row(2, actors.dnd5e_monster("Skeleton", "1d8"))
    game.fate = lambda die, index: 1 if die["key"].startswith("save") else die["faces"]
    play = game.click(priest, by="gm").reply("evil").choose("rebuke")
    if "picker" in play.answer:
        play.confirm()
    assert game.states(undead) == ["commanded"] * 2
    assert game.click(priest, by="gm").question is None


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "shadowdark"])
def test_where_the_rules_have_no_evil_powers_an_evil_cleric_is_refused(game, rules):
    game.configure(rule_set=rules)
    priest, undead = game.cleric(owner=None, disposition=-1), game.row(1)
    refused = game.click(priest, by="gm").reply("evil")
    assert ("no power" in refused.message, refused.answer["cannot_act"]) == (True, True)
    assert (game.states(undead), game.rolled) == ([""], [])


@pytest.mark.parametrize(
    ("alignment", "asked"), [("Lawful Good", None), ("Neutral", "side"), ("Chaotic Evil", "power")]
)
def test_in_d20_alignment_decides_and_the_neutral_are_asked_about(d35e, alignment, asked):
    cleric, _ = d35e.cleric(actors.d35e_cleric(alignment=alignment)), d35e.row(1, GHOUL)
    play = d35e.click(cleric)
    assert (play.question or play.answer.get("form") or {}).get("key") == asked


def test_a_player_cannot_use_a_power_of_the_other_side(d35e):
    cleric, _ = d35e.cleric(actors.d35e_cleric()), d35e.row(1, GHOUL)
    assert "does not have that power" in use(d35e, cleric, "rebuke").message


def test_dispel_is_offered_first_only_if_that_user_can_see_a_friend_turned(d35e):
    good, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, GHOUL)
    priest = d35e.cleric(EVIL, owner="player2", at=(5, 5), disposition=-1)

    def first(**aim):
        return d35e.click(priest, by="player2", **aim).form["buttons"][0]["value"]

    assert first() == "rebuke"
    d35e.click(good, 15, 7)
    assert (first(), first(unseen=[zombie])) == ("dispel", "rebuke")
    d35e.update(zombie, {"hidden": True})
    assert first() == "rebuke"
    assert d35e.click(priest, by="gm").form["buttons"][0]["value"] == "dispel"
    d35e.update(zombie, {"hidden": False, "disposition": 0})
    assert first() == "rebuke"


def test_the_rebuked_cower_where_they_stand_for_ten_rounds(d35e):
    priest, undead = d35e.cleric(EVIL), d35e.row(1, GHOUL)
    use(d35e, priest, "rebuke", 15, 7)
    assert (d35e.states(undead), d35e.public_card.title) == (
        ["rebuked"],
        "Morgrave rebukes undead: 1 cowers",
    )
    assert (
        "Nothing turned" in d35e.send("flee").message,
        "approach" in d35e.lastings(undead[0])[0],
    ) == (True, False)
    d35e.wait(59)
    assert d35e.states(undead) == ["rebuked"]
    d35e.wait(1)
    assert d35e.states(undead) == [""]


def test_of_fleeing_and_cowering_the_later_replaces_the_earlier(d35e):
    good, priest, undead = (
        d35e.cleric(actors.d35e_cleric()),
        d35e.cleric(EVIL, at=(1, 3)),
        d35e.row(1, GHOUL),
    )
    use(d35e, priest, "rebuke", 15, 7)
    d35e.click(good, 15, 7)
    assert d35e.states(undead) == ["turned"]
    d35e.undo()
    assert d35e.states(undead) == ["rebuked"]


@pytest.mark.parametrize("ending", ["release", "death", "undo"])
def test_the_commanded_change_sides_and_owners_and_get_both_back(d35e, ending):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7)
    assert d35e.states(skeletons) == ["commanded", "commanded", "rebuked"]
    assert d35e.gm_card.buttons == ["Stop them cowering", "Who serves", "Roll again", "Undo"]
    assert d35e.gm_card.stats["Power"] == "Rebuke or command"
    assert [side_and_owners(d35e, each) for each in skeletons[1:]] == [(1, {"player": 3}), (-1, {})]
    d35e.send("new_encounter")
    d35e.wait(10**6, 10**6)
    assert serving(d35e, "player") == [
        ("Morgrave", "room for 0 more of 4 HD", ["Creature 1", "Creature 2"])
    ]
    assert serving(d35e, "player2") == []

    if ending == "release":
        rows = d35e.send("servants").form["sections"][0]["rows"]
        keys = [row["buttons"][0]["tokens"][0] for row in rows]
        d35e.send("release", by="player2", tokens=keys)
        assert d35e.states(skeletons[:2]) == ["commanded"] * 2
        d35e.send("release", by="player", tokens=keys)
    elif ending == "death":
        d35e.set_hit_points(priest, -9)
        d35e.upkeep()
        assert d35e.states(skeletons[:2]) == ["commanded"] * 2
        d35e.set_hit_points(priest, -10)
        d35e.upkeep()
    else:
        d35e.undo()
    assert [side_and_owners(d35e, each) for each in skeletons] == [(-1, {})] * 3
    assert d35e.states(skeletons) == [""] * 3


def test_a_servant_that_another_commands_goes_back_in_the_end_to_what_it_first_was(d35e):
    first, second = d35e.cleric(EVIL), d35e.cleric(EVIL, owner="player2", at=(1, 3), disposition=0)
    [skeleton] = d35e.row(1, actors.d35e_monster())
    use(d35e, first, "rebuke", 15, 7)
    use(d35e, second, "rebuke", 15, 7, by="player2")
    assert side_and_owners(d35e, skeleton) == (0, {"player2": 3})
    d35e.undo()
    assert side_and_owners(d35e, skeleton) == (1, {"player": 3})
    use(d35e, second, "rebuke", 15, 7, by="player2")
    d35e.set_status(d35e.actor_uuid(second), "dead")
    d35e.upkeep()
    assert side_and_owners(d35e, skeleton) == (-1, {})


def test_a_servant_copied_to_another_scene_still_serves_and_counts_once(d35e):
    priest, [skeleton] = d35e.cleric(EVIL), d35e.row(1, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7)
    copy = skeleton.replace(d35e.scene, d35e.duplicate_scene())
    assert serving(d35e) == [("Morgrave", "room for 2 more of 4 HD", ["Skeleton (1)"])]
    [row] = d35e.send("servants").form["sections"][0]["rows"]
    d35e.send("release", tokens=row["buttons"][0]["tokens"])
    assert [side_and_owners(d35e, each) for each in (skeleton, copy)] == [(-1, {})] * 2


@pytest.mark.parametrize(("check", "state"), [(14, "turned"), (15, "")])
def test_dispelling_must_equal_the_check_that_turned(d35e, check, state):
    good, undead = d35e.cleric(actors.d35e_cleric()), d35e.row(1, GHOUL)
    priest = d35e.cleric(EVIL, owner=None, at=(5, 5), disposition=-1)
    d35e.click(good, 15, 7)
    use(d35e, priest, "dispel", check, 7, by="gm")
    assert d35e.states(undead) == [state]


def test_the_bolstered_are_harder_to_turn_and_each_use_is_spent_and_given_back(d35e):
    good, undead = d35e.cleric(actors.d35e_cleric()), d35e.row(1, GHOUL)
    priest = d35e.cleric(EVIL, owner=None, at=(5, 5), disposition=-1)
    start = d35e.snapshot()
    use(d35e, priest, "bolster", 20, by="gm")
    d35e.click(good, 15, 7)
    assert (d35e.states(undead), "bolstered to 8 HD" in d35e.gm_card.of(undead[0])) == (
        ["bolstered"],
        True,
    )
    assert [d35e.system(each)["attributes"]["turnUndeadUses"] for each in (good, priest)] == [4, 4]
    d35e.undo(1)
    d35e.undo(2)
    assert d35e.snapshot() == start


def test_the_gms_card_says_where_the_book_was_followed_and_not_the_sheet(d35e):
    cleric, _ = d35e.cleric(actors.d35e_cleric(feats=["Improved Turning"])), d35e.row(1, GHOUL)
    d35e.click(cleric)
    assert (d35e.gm_card.stats["Level"], "Improved Turning" in d35e.gm_card.notes[0]) == (5, True)


def test_a_commanded_creature_that_is_overruled_goes_back_to_its_side(d35e):
    priest, [skeleton] = d35e.cleric(EVIL), d35e.row(1, actors.d35e_monster())
    use(d35e, priest, "rebuke", 15, 7)
    d35e.send("overrule", attempt=d35e.gm_card.flag["id"], tokens=[id_of(skeleton)]).reply(
        "rebuked"
    )
    assert (d35e.states([skeleton]), side_and_owners(d35e, skeleton)) == (["rebuked"], (-1, {}))


def test_of_two_bolsterings_the_higher_counts(d35e):
    good, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, GHOUL)
    for row, d20 in [(4, 11), (5, 20)]:
        use(d35e, d35e.cleric(EVIL, owner=None, at=(5, row)), "bolster", d20, by="gm")
    d35e.click(good, 15, 7)
    assert "bolstered to 8 HD" in d35e.gm_card.of(zombie)


def test_dispelling_must_equal_the_best_of_two_checks_that_turned(d35e):
    good, other = d35e.cleric(actors.d35e_cleric()), d35e.cleric(actors.d35e_cleric(), at=(1, 3))
    [zombie], priest = d35e.row(1, GHOUL), d35e.cleric(EVIL, None, (5, 5), disposition=-1)
    d35e.click(good, 15, 7)
    [effect] = d35e.effects(zombie)
    uuid = f"{d35e.actor_uuid(zombie)}.ActiveEffect.{effect['_id']}"
    d35e.update(uuid, {"disabled": True})
    d35e.click(other, 18, 7)
    d35e.update(uuid, {"disabled": False})
    for check, flights in [(17, 2), (18, 0)]:
        use(d35e, priest, "dispel", check, 7, by="gm")
        assert len(d35e.effects(zombie)) == flights
