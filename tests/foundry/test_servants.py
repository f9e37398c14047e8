"""A player owns a monster only while the record says that it serves them."""

import json

import pytest

from standin import actors
from standin.table import ID, JOURNAL, id_of
from tests.foundry.game import Game
from tests.foundry.test_evil import EVIL, serving, side_and_owners, use

AS_IT_WAS = (-1, {})
SERVING = (1, {"player": 3})


@pytest.fixture
def game():
    return Game(system="D35E", system_version="3.1")


def commanded(game, priest=None, **token):
    priest = priest or game.cleric(EVIL)
    [skeleton] = game.row(1, actors.d35e_monster(hit_dice=2), **token)
    use(game, priest, "rebuke", 15, 7, by="gm")
    return priest, skeleton


def effect_on(game, token):
    [effect] = game.effects(token)
    return f"{game.actor_uuid(token)}.ActiveEffect.{effect['_id']}"


def test_a_command_whose_effect_is_refused_gives_the_player_nothing(game):
    game.world.refuse = lambda write: write.get("kind") == "ActiveEffect"
    _, skeleton = commanded(game)
    assert (side_and_owners(game, skeleton), serving(game)) == (AS_IT_WAS, [])


@pytest.mark.parametrize("refused", ["disposition", "ownership.player"])
def test_a_refused_release_is_told_and_finished_later(game, refused):
    _, skeleton = commanded(game)
    game.world.refuse = lambda write: refused in write.get("data", {})
    [row] = game.send("servants").form["sections"][0]["rows"]
    assert not game.send("release", tokens=row["buttons"][0]["tokens"]).answer["done"]
    assert "Foundry refused" in game.gm_card.text
    game.world.refuse = lambda write: False
    game.upkeep()
    assert side_and_owners(game, skeleton) == AS_IT_WAS
    assert (game.record["servants"], "Foundry refused" in game.gm_card.text) == ({}, False)


@pytest.mark.parametrize("how", ["switched off", "deleted"])
def test_a_servant_without_its_effect_is_released(game, how):
    _, skeleton = commanded(game)
    if how == "deleted":
        game.delete(effect_on(game, skeleton))
    else:
        game.update(effect_on(game, skeleton), {"disabled": True})
    game.upkeep()
    assert (side_and_owners(game, skeleton), game.effects(skeleton)) == (AS_IT_WAS, [])


@pytest.mark.parametrize(
    "edit", [{"hit_dice": 0}, {"watches": []}, {"cleric": "Actor.x"}, {"kind": "bolstering"}]
)
def test_an_edited_flag_counts_for_nothing(game, edit):
    priest, skeleton = commanded(game)
    [flag] = game.lastings(skeleton)
    game.update(effect_on(game, skeleton), {f"flags.{ID}.lasting": json.dumps(flag | edit)})
    assert serving(game)[0][1] == "room for 2 more of 4 HD"
    assert game.lastings(skeleton) == [flag]
    game.set_hit_points(priest, -10)
    game.upkeep()
    assert side_and_owners(game, skeleton) == AS_IT_WAS


@pytest.mark.parametrize("linked", [True, False])
def test_servants_do_not_outlive_a_deleted_cleric(game, linked):
    priest = game.token(game.actor(EVIL, "player"), (1, 2), actorLink=linked, disposition=1)
    _, skeleton = commanded(game, priest)
    actor = game.actor_uuid(priest)
    game.delete(priest)
    game.upkeep()
    assert side_and_owners(game, skeleton) == (SERVING if linked else AS_IT_WAS)
    if linked:
        game.delete(actor)
        game.upkeep()
    assert (side_and_owners(game, skeleton), game.states([skeleton])) == (AS_IT_WAS, [""])


def test_a_servant_follows_its_clerics_present_owners_and_side(game):
    priest, skeleton = commanded(game)
    game.update(game.actor_uuid(priest), {"ownership.player": 0, "ownership.player2": 3})
    game.update(priest, {"disposition": 0})
    game.upkeep()
    assert side_and_owners(game, skeleton) == (0, {"player2": 3})
    assert (serving(game, "player"), len(serving(game, "player2"))) == ([], 1)
    game.undo()
    assert side_and_owners(game, skeleton) == AS_IT_WAS


def test_a_players_lesser_permission_comes_back(game):
    priest, [skeleton] = game.cleric(EVIL), game.row(1, actors.d35e_monster())
    game.update(f"Actor.{id_of(game.actor_uuid(skeleton))}", {"ownership.default": 2})
    use(game, priest, "rebuke", 15, 7)
    game.undo()
    assert game.sheet(skeleton)["ownership"] == {"default": 2, "player": 2}


def test_a_villain_who_is_killed_on_a_copied_scene_frees_the_copies_alone(game):
    villain = game.token(game.actor(EVIL), (1, 2), disposition=0)
    _, skeleton = commanded(game, villain)
    scene = game.duplicate_scene()
    other_villain, copy = (each.replace(game.scene, scene) for each in (villain, skeleton))
    game.upkeep()
    assert game.states([skeleton, copy]) == ["commanded", "commanded"]
    game.set_hit_points(other_villain, -10)
    game.upkeep()
    assert game.states([skeleton, copy]) == ["commanded", ""]
    assert [side_and_owners(game, each)[0] for each in (skeleton, copy)] == [0, -1]


def test_each_token_of_a_linked_servant_changes_sides_and_gets_its_own_back(game):
    priest, [skeleton] = game.cleric(EVIL), game.row(1, actors.d35e_monster(), actorLink=True)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    neutral = game.token(game.actor_uuid(skeleton), scene=cellar, actorLink=True, disposition=0)
    use(game, priest, "rebuke", 15, 7)
    copy = skeleton.replace(game.scene, game.duplicate_scene())
    latecomer = game.token(game.actor_uuid(skeleton), scene=cellar, actorLink=True)
    game.upkeep()
    tokens = [skeleton, neutral, copy, latecomer]
    assert [side_and_owners(game, each) for each in tokens] == [SERVING] * 4
    game.undo()
    assert [side_and_owners(game, each)[0] for each in tokens] == [-1, 0, -1, -1]


def test_who_serves_names_the_villain_to_the_gm_and_follows_his_level(game):
    villain = game.token(game.actor(EVIL | {"type": "npc"}, evil=True), (1, 2))
    commanded(game, villain)
    assert serving(game)[0][:2] == ("Morgrave", "room for 2 more of 4 HD")
    game.update(villain, {f"flags.{ID}.overrides.level": 9})
    assert serving(game)[0][1] == "room for 7 more of 9 HD"
    game.update(villain, {f"flags.{ID}.overrides.level": 1})
    assert serving(game) == [("Morgrave", "room for 0 more of 1 HD", ["Skeleton (1)"])]


def test_without_the_record_nobody_serves_and_the_gm_is_told(game):
    _, skeleton = commanded(game)
    game.delete(JOURNAL)
    game.upkeep()
    assert (side_and_owners(game, skeleton), game.states([skeleton])) == (AS_IT_WAS, [""])
    assert "Skeleton was marked Commanded" in game.gm_card.title


def test_a_servant_keeps_no_other_creatures_number_in_the_record(game):
    priest, skeleton = commanded(game)
    for _ in range(3):
        [zombie] = game.monsters(1, actors.d35e_monster("Zombie", 3), at=(5, 5))
        use(game, priest, "rebuke", 15, 7)
        game.delete(zombie)
        game.wait(10**5, 10**5)
    assert [list(each["numbers"]) for each in game.record["numberings"].values()] == [[skeleton]]


def test_once_all_is_as_it_should_be_nothing_is_written(game):
    commanded(game)
    before = game.pages
    game.world.refuse = lambda write: pytest.fail(str(write))
    game.upkeep()
    assert game.pages == before


def test_a_player_is_not_given_an_actor_that_other_creatures_are_made_from(game):
    [linked] = game.row(1, actors.d35e_monster(hit_dice=2), actorLink=True)
    unlinked = game.token(game.actor_uuid(linked), (9, 9), hidden=True)
    use(game, game.cleric(EVIL), "rebuke", 15, 7)
    game.upkeep()
    assert [side_and_owners(game, each) for each in (linked, unlinked)] == [(1, {}), AS_IT_WAS]
    assert sum("move it yourself" in each.title for each in game.cards()) == 1
    game.delete(unlinked)
    game.upkeep()
    assert side_and_owners(game, linked) == SERVING


def test_undo_is_not_done_while_the_player_keeps_the_servant(game):
    commanded(game)
    game.world.refuse = lambda write: "ownership.player" in write.get("data", {})
    assert not game.undo().answer["done"]


def test_a_deleted_servant_makes_room(game):
    _, skeleton = commanded(game)
    game.delete(skeleton)
    assert (game.upkeep().answer["done"], game.record["servants"]) == (True, {})


def test_a_servant_that_could_not_be_given_back_yet_takes_up_no_room(game):
    priest, skeleton = commanded(game)
    game.world.refuse = lambda write: "disposition" in write.get("data", {})
    game.delete(effect_on(game, skeleton))
    game.upkeep()
    assert serving(game) == []
    others = game.row(2, actors.d35e_monster(hit_dice=2))
    use(game, priest, "rebuke", 15, 7, chosen=others)
    assert game.states(others) == ["commanded"] * 2


def test_undo_gives_a_servant_back_if_it_just_fits(game):
    first, second = game.cleric(EVIL), game.cleric(EVIL, owner="player2", at=(1, 3))
    skeletons = game.row(2, actors.d35e_monster(hit_dice=2))
    use(game, first, "rebuke", 15, 7)
    use(game, second, "rebuke", 15, 7, by="player2", chosen=skeletons[:1])
    game.undo()
    assert [side_and_owners(game, each) for each in skeletons] == [SERVING] * 2


def test_a_villain_is_told_nothing_of_a_shared_actor(game):
    [linked] = game.row(1, actors.d35e_monster(hit_dice=2), actorLink=True)
    game.token(game.actor_uuid(linked), (9, 9), hidden=True)
    use(game, game.cleric(EVIL, owner=None), "rebuke", 15, 7, by="gm")
    assert game.states([linked]) == ["commanded"]
    assert not any("move it yourself" in each.title for each in game.cards())


def test_a_copied_token_gets_back_the_side_of_the_one_that_it_is_a_copy_of(game):
    priest, [skeleton] = game.cleric(EVIL), game.row(1, actors.d35e_monster(), actorLink=True)
    neutral = game.token(game.actor_uuid(skeleton), (9, 9), actorLink=True, disposition=0)
    use(game, priest, "rebuke", 15, 7, chosen=[skeleton])
    scene = game.duplicate_scene()
    game.upkeep()
    game.undo()
    copies = [each.replace(game.scene, scene) for each in (skeleton, neutral)]
    assert [side_and_owners(game, each)[0] for each in copies] == [-1, 0]


def test_a_copy_of_a_servant_serves_takes_no_more_room_and_is_freed_with_it(game):
    _, skeleton = commanded(game)
    copy = skeleton.replace(game.scene, game.duplicate_scene())
    game.upkeep()
    assert (side_and_owners(game, copy), serving(game)[0][1]) == (
        SERVING,
        "room for 2 more of 4 HD",
    )
    game.undo()
    assert (side_and_owners(game, copy), game.states([copy])) == (AS_IT_WAS, [""])


def test_a_commanded_effect_that_is_dragged_to_another_creature_gives_nobody_a_servant(game):
    _, skeleton = commanded(game)
    [zombie] = game.row(1, actors.d35e_monster("Zombie"))
    game.create("ActiveEffect", dict(game.effects(skeleton)[0]), game.actor_uuid(zombie))
    game.upkeep()
    assert (side_and_owners(game, zombie), game.states([zombie])) == (AS_IT_WAS, [""])


def test_a_servant_takes_the_side_that_its_cleric_has_on_its_own_scene(game):
    actor = game.actor(EVIL, "player")
    game.token(actor, scene=game.world.add("Scene", {"name": "Inn"}), actorLink=True, disposition=0)
    _, skeleton = commanded(game, game.token(actor, (1, 2), actorLink=True, disposition=1))
    assert side_and_owners(game, skeleton) == SERVING


def test_a_release_that_names_nobody_frees_nobody(game):
    _, skeleton = commanded(game)
    assert (game.send("release").answer["done"], side_and_owners(game, skeleton)) == (True, SERVING)


def test_upkeep_is_not_done_while_one_of_two_servants_cannot_be_given_back(game):
    priest, skeletons = game.cleric(EVIL), game.row(2, actors.d35e_monster(hit_dice=2))
    use(game, priest, "rebuke", 15, 7)
    game.world.refuse = lambda write: "disposition" in write.get("data", {})
    game.delete(effect_on(game, skeletons[0]))
    assert not game.upkeep().answer["done"]


def test_a_token_that_joins_a_servant_on_a_side_of_its_own_gets_that_side_back(game):
    priest, [skeleton] = game.cleric(EVIL), game.row(1, actors.d35e_monster(), actorLink=True)
    use(game, priest, "rebuke", 15, 7)
    neutral = game.token(game.actor_uuid(skeleton), (9, 9), actorLink=True, disposition=0)
    game.upkeep()
    game.undo()
    assert side_and_owners(game, neutral) == (0, {})


def test_a_copy_of_a_linked_servants_actor_serves_nobody(game):
    _, skeleton = commanded(game, actorLink=True)
    [twin] = game.row(1, actors.d35e_monster(), actorLink=True)
    game.create("ActiveEffect", dict(game.effects(skeleton)[0]), game.actor_uuid(twin))
    game.upkeep()
    assert (side_and_owners(game, twin), game.states([twin])) == (AS_IT_WAS, [""])


def test_the_actor_that_a_servant_is_made_from_does_not_serve_with_it(game):
    _, skeleton = commanded(game)
    actor = f"Actor.{id_of(game.actor_uuid(skeleton))}"
    game.create("ActiveEffect", dict(game.effects(skeleton)[0]), actor)
    game.upkeep()
    assert game.world.documents[actor]["ownership"].get("player", 0) == 0
    assert game.world.children(actor, "ActiveEffect") == []


@pytest.mark.parametrize("change", ["no level", "unknown rules"])
def test_a_cleric_who_can_command_no_more_has_no_limit_to_show(game, change):
    priest, _ = commanded(game)
    if change == "no level":
        game.world.documents[game.actor_uuid(priest)]["items"] = []
        game.update(game.actor_uuid(priest), {"system.attributes.turnUndeadHdTotal": 0})
    else:
        game.configure(rule_set="forgotten")
    [section] = game.send("servants").form["sections"]
    assert "room for" not in str(section)


def test_a_servant_whose_effect_is_over_but_still_on_is_not_taken_for_a_stranger(game):
    priest, [skeleton] = game.cleric(EVIL), game.row(1, actors.d35e_monster(), disposition=0)
    use(game, priest, "rebuke", 15, 7, by="gm", chosen=[skeleton])
    game.set_hit_points(priest, -10)
    for _ in range(2):
        game.send("upkeep")
    assert side_and_owners(game, skeleton) == (0, {})
