"""Second thoughts about a turning, once some of its tokens have been deleted."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.test_evil import EVIL, use
from tests.foundry.test_second_thoughts import ZOMBIE, press

SKELETON = actors.d35e_monster(hit_dice=2)


@pytest.fixture
def d35e():
    return Game(system="D35E", system_version="3.1")


@pytest.mark.parametrize(
    "secret", ["none", "name", "revealed", "unwitnessed", "hidden", "included", "invisible"]
)
def test_one_stays_on_the_cards_just_as_one_that_is_still_there(secret):
    def cards(is_deleted):
        game = Game(system="D35E", system_version="3.1")
        game.configure(reveal_names=secret not in ("name", "revealed"))
        cleric, [zombie, first] = game.cleric(actors.d35e_cleric()), game.row(2, ZOMBIE)
        skeletons = game.row(2, SKELETON, hidden=secret in ("hidden", "included"))
        for skeleton in skeletons if secret == "invisible" else []:
            game.set_status(game.actor_uuid(skeleton), "invisible")
        aim = {
            "unwitnessed": {"unwitnessed": skeletons},
            "hidden": {"chosen": [zombie, first, *skeletons]},
        }
        game.click(cleric, 15, 7, by="gm", **aim.get(secret, {}))
        if secret == "included":
            press(game, "include", *skeletons)
        if secret == "revealed":
            press(game, "reveal", *skeletons).go_on()
        if is_deleted:
            game.delete(skeletons[1])
        assert press(game, "overrule", zombie).reply("unaffected").answer["done"]
        assert "Destroyed" in game.gm_card.of(skeletons[1])
        shown = (game.public_card, game.gm_card)
        return [(each.title, each.section("destroyed"), each.section("unusual")) for each in shown]

    assert cards(is_deleted=True) == cards(is_deleted=False)


def test_one_that_was_let_in_before_the_players_eyes_stays_on_their_card(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    [friendly] = d35e.row(1, SKELETON, disposition=1)
    d35e.click(cleric, 15, 7)
    press(d35e, "include", friendly)
    d35e.delete(friendly)
    press(d35e, "overrule", zombie).reply("unaffected")
    assert d35e.public_card.title.endswith("1 is destroyed and 1 is unmoved")
    assert "edit" not in d35e.gm_card.rows("destroyed")[0]
    assert "has been deleted" in press(d35e, "overrule", friendly).message


def test_new_dice_leave_its_actor_alone_and_take_it_off_the_cards(d35e):
    cleric = d35e.cleric(actors.d35e_cleric())
    [skeleton], _ = d35e.row(1, SKELETON, actorLink=True), d35e.row(1, ZOMBIE)
    actor = d35e.actor_uuid(skeleton)
    d35e.click(cleric, 15, 7)
    d35e.delete(skeleton)
    for check, title in [
        (16, "1 is destroyed and 1 flees"),
        (1, "undead: 1 is unmoved"),
        (15, "undead: 1 flees"),
    ]:
        d35e.load_dice(check, 7)
        assert press(d35e, "roll_again").answer["done"]
        assert d35e.public_card.title.endswith(title)
        assert d35e.world.documents[actor]["system"]["attributes"]["hp"]["value"] == 0


def test_a_new_pool_is_picked_from_those_that_are_left(game):
    cleric, ghouls = game.cleric(), game.row(4)
    game.turn(cleric, 6, 1, 1, 1)
    for ghoul in ghouls[:3]:
        game.delete(ghoul)
    game.load_dice(6)
    picker = press(game, "roll_again").picker
    assert [row["token"] for row in picker["rows"]] == picker["suggested"] == [id_of(ghouls[3])]


def test_what_a_later_turning_did_to_one_is_no_obstacle(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 15, 7)
    d35e.click(d35e.cleric(actors.d35e_cleric(level=9), at=(1, 3)), 15, 7, chosen=zombies[:1])
    d35e.delete(zombies[0])
    d35e.load_dice(1, 7)
    assert press(d35e, "roll_again", number=1).answer["done"]
    assert d35e.states(zombies[1:]) == [""]


def test_a_deleted_servant_takes_no_room(d35e):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, SKELETON)
    use(d35e, priest, "rebuke", 15, 7)
    d35e.delete(skeletons[0])
    press(d35e, "overrule", skeletons[2]).reply("commanded")
    assert "past the limit" not in d35e.gm_card.text


def test_the_gm_is_asked_about_its_legendary_resistance_only_once_it_is_restored(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    [lich] = game.row(1, actors.dnd5e_monster("Lich", legendary=3))
    game.turn(cleric, 6, 8, 10, pick=[ghoul])
    before = dict(game.world.documents)
    game.load_dice(6)
    offer = press(game, "roll_again")
    game.delete(lich)
    assert offer.confirm(ghoul, lich).answer == {"done": True}

    game.world.documents[lich] = before[lich]
    game.load_dice(6, 1)
    assert press(game, "roll_again").confirm(lich).question["key"] == "legendary"


def test_a_disguise_holds_whatever_becomes_of_its_actor(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    vampire = d35e.actor(actors.d35e_monster("Innkeeper", 12))
    innkeeper = d35e.token(vampire, (3, 2), actorLink=True, disposition=0)
    d35e.click(cleric, 15, 7, by="gm", chosen=[zombie, innkeeper])
    d35e.delete(innkeeper)
    elsewhere = d35e.token(vampire, (9, 9), actorLink=True, hidden=True)
    d35e.send("turn_by_hand", tokens=[id_of(elsewhere)])
    press(d35e, "overrule", zombie).reply("destroyed")
    assert d35e.public_card.title == "Gadriel turns undead: 1 is destroyed"


def test_one_that_came_out_of_hiding_on_to_the_card_stays_there(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    [lurker] = d35e.row(1, SKELETON, hidden=True)
    d35e.click(cleric, 15, 7, by="gm", chosen=[*zombies, lurker])
    d35e.update(lurker, {"hidden": False})
    press(d35e, "overrule", zombies[0]).reply("unaffected")
    d35e.delete(lurker)
    press(d35e, "overrule", zombies[1]).reply("unaffected")
    assert d35e.public_card.title.endswith("1 is destroyed and 2 are unmoved")
