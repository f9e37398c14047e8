"""A second thought gives what the same dice and rulings would have given at the time."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.foundry.test_evil import EVIL, side_and_owners, use

ZOMBIE = actors.d35e_monster("Zombie", 3)


@pytest.fixture
def d35e():
    return Game(system="D35E", system_version="3.1")


def press(game, kind, *tokens, number=None):
    """A button on the GM's card of that turning, by default the latest."""
    attempt = [each for each in game.attempts("applied") if number in (None, each["number"])][-1]
    return game.send(kind, attempt=attempt["id"], tokens=list(map(id_of, tokens)) or None)


def uses_left(game, cleric):
    return game.system(cleric)["attributes"]["turnUndeadUses"]


def set_uses(game, cleric, uses):
    game.update(game.actor_uuid(cleric), {"system.attributes.turnUndeadUses": uses})


def seared(game, hp=30):
    """A wight that saves against a Sear Undead of 12."""
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5, uses=2))
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=hp))
    game.click(cleric, 20, 12)
    return wight


def test_roll_again_keeps_the_rulings_and_the_distances(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 1, 7)
    press(d35e, "overrule", zombies[0]).reply("destroyed")
    d35e.update(cleric, {"x": 850, "y": 600})
    d35e.update(zombies[1], {"x": 0, "y": 0})
    d35e.load_dice(15, 7)
    assert press(d35e, "roll_again").answer == {"done": True}
    assert (d35e.states(zombies), uses_left(d35e, cleric)) == (["dead", "turned"], 4)


def test_roll_again_replaces_the_earlier_messages(d35e):
    cleric, _ = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.click(cleric, 1, 7)
    before = {each["_id"] for each in d35e.messages}
    for check in (2, 3):
        d35e.load_dice(check, 7)
        press(d35e, "roll_again")
    assert (len(d35e.messages), before & {each["_id"] for each in d35e.messages}) == (4, set())
    assert d35e.public_card.stats["Roll"] == 3
    d35e.undo()
    assert d35e.public_card.title == "This turning was taken back"


def test_a_new_pool_is_picked_again_and_is_not_rolled_a_third_time(game):
    cleric, ghouls = game.cleric(), game.row(4)
    game.turn(cleric, 6, 20, 20, 20)
    game.load_dice(8, 8, 10)
    offer = press(game, "roll_again")
    assert (offer.picker["pool"], offer.answer["done"]) == (8, False)
    play = press(game, "roll_again")
    assert (play.picker["pool"], play.picker["suggested"]) == (8, list(map(id_of, ghouls[:3])))
    play.confirm(*ghouls)
    assert game.states(ghouls) == ["", "", "", "turned"]
    game.load_dice(9)
    assert press(game, "roll_again").picker["pool"] == 9


def test_a_player_who_rolls_their_own_dice_is_asked_for_the_new_ones(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.click(cleric, 1, 7)
    d35e.configure(players_roll=True)
    d35e.load_dice(15, 7)
    press(d35e, "roll_again")
    assert (d35e.rolled_by, d35e.states(zombies)) == (["player"], ["turned"])


def test_one_that_is_no_longer_turned_goes_back_to_where_it_stood(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    start = d35e.place_of(zombie)
    d35e.click(cleric, 15, 7)
    d35e.send("flee")
    assert d35e.place_of(zombie) != start
    press(d35e, "overrule", zombie).reply("unaffected")
    assert d35e.place_of(zombie) == start


@pytest.mark.parametrize(("wounded_to", "left"), [(13, 1), (12, 0), (5, 0)])
def test_overruling_takes_the_damage_from_the_hit_points_that_are_left(game, wounded_to, left):
    wight = seared(game)
    game.set_hit_points(wight, wounded_to)
    press(game, "overrule", wight).reply("turned")
    assert (game.hit_points(wight), game.states([wight])[0] == "dead") == (left, left == 0)
    assert len(game.public_card.rows("turned" if left else "destroyed")) == 1
    press(game, "overrule", wight).reply("resisted")
    assert (game.hit_points(wight), game.states([wight])) == (wounded_to, [""])


@pytest.mark.parametrize("outcome", ["turned", "destroyed"])
def test_a_corpse_cannot_be_overruled(game, outcome):
    wight = seared(game)
    game.set_hit_points(wight, 0)
    assert "has died" in press(game, "overrule", wight).reply(outcome).message
    assert game.states([wight]) == [""]


def test_roll_again_leaves_the_dead_alone(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 1, 7)
    d35e.set_hit_points(zombies[0], 0)
    d35e.load_dice(15, 7)
    press(d35e, "roll_again")
    assert (d35e.states(zombies), d35e.public_card.title[-7:]) == (["", "turned"], "1 flees")


@pytest.mark.parametrize(("later", "left"), [(24, [36]), (60, [])])
def test_a_revised_flight_is_counted_from_the_attempt(d35e, later, left):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.click(cleric, 1, 7)
    d35e.wait(later)
    assert press(d35e, "overrule", zombie).reply("turned").answer["done"]
    assert d35e.seconds_left(zombie) == left


def test_in_combat_a_revised_flight_is_counted_from_the_clerics_turn(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    combat = d35e.combat(cleric, zombie)
    d35e.click(cleric, 1, 7)
    d35e.set_round(combat, 3, 1)
    press(d35e, "overrule", zombie).reply("turned")
    for round, turn, state in [(10, 1, "turned"), (11, 0, "")]:
        d35e.set_round(combat, round, turn)
        assert d35e.states([zombie]) == [state]


@pytest.mark.parametrize(
    ("since", "state"),
    [("released", ""), ("switched off", ""), ("run out", ""), ("nothing", "rebuked")],
)
def test_undo_brings_back_an_earlier_effect_only_if_it_would_still_hold(d35e, since, state):
    good, priest = d35e.cleric(actors.d35e_cleric()), d35e.cleric(EVIL, at=(1, 3))
    [zombie] = d35e.row(1, ZOMBIE)
    use(d35e, priest, "rebuke", 15, 7)
    d35e.wait(30)
    d35e.click(good, 15, 7)
    if since == "released":
        d35e.delete(f"{d35e.actor_uuid(zombie)}.ActiveEffect.{d35e.effects(zombie)[0]['_id']}")
    if since == "switched off":
        switch_the_effect_off(d35e, zombie)
    d35e.wait(30 if since == "run out" else 0)
    assert press(d35e, "undo").answer["done"]
    assert d35e.states([zombie]) == [state]
    assert ("earlier effect" in d35e.gm_card.text) == (state == "")


def test_undoing_a_dispel_does_not_add_a_flight_to_a_later_one_by_hand(d35e):
    good, priest = d35e.cleric(actors.d35e_cleric()), d35e.cleric(EVIL, at=(1, 3))
    [zombie] = d35e.row(1, ZOMBIE)
    d35e.click(good, 15, 7)
    use(d35e, priest, "dispel", 20, 7)
    d35e.send("turn_by_hand", tokens=[id_of(zombie)])
    press(d35e, "undo")
    assert d35e.states([zombie]) == ["turned"]


@pytest.mark.parametrize("since", ["has died", "has filled the room"])
def test_undo_gives_no_servant_back_to_a_cleric_who_cannot_have_it(d35e, since):
    first, second = d35e.cleric(EVIL), d35e.cleric(EVIL, owner="player2", at=(1, 3))
    skeletons = d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, first, "rebuke", 15, 7, chosen=skeletons[:1])
    use(d35e, second, "rebuke", 15, 7, by="player2", chosen=skeletons[:1])
    if since == "has died":
        d35e.set_hit_points(first, -10)
    else:
        use(d35e, first, "rebuke", 15, 7, chosen=skeletons[1:])
    press(d35e, "undo", number=2)
    assert (d35e.states(skeletons)[0], side_and_owners(d35e, skeletons[0])) == ("", (-1, {}))


def test_only_a_ruling_takes_a_cleric_past_the_limit_and_the_card_says_so(d35e):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7, chosen=skeletons[:1])
    press(d35e, "overrule", skeletons[0]).reply("unaffected")
    use(d35e, priest, "rebuke", 15, 7, chosen=skeletons[1:])
    press(d35e, "overrule", skeletons[0], number=1).reply("commanded")
    notes = [note for card in d35e.cards() for note in card.notes if "past the limit" in note]
    assert notes == ["By your ruling, this cleric commands 6 HD, which is past the limit of 4."]


def test_roll_again_does_not_command_into_room_that_has_been_filled_since(d35e):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 1, 7, chosen=skeletons[:1])
    assert d35e.states(skeletons) == [""] * 3
    use(d35e, priest, "rebuke", 15, 7, chosen=skeletons[1:])
    d35e.load_dice(15, 7)
    press(d35e, "roll_again", number=1)
    assert d35e.states(skeletons) == ["rebuked", "commanded", "commanded"]


def test_a_creature_that_a_later_attempt_touched_waits_for_that_to_be_undone(d35e):
    good, priest = d35e.cleric(actors.d35e_cleric()), d35e.cleric(EVIL, at=(1, 3))
    [zombie] = d35e.row(1, ZOMBIE)
    d35e.click(good, 1, 7)
    use(d35e, priest, "rebuke", 15, 7)
    refused = press(d35e, "overrule", zombie, number=1).reply("turned")
    assert (refused.message[:14], d35e.states([zombie])) == ("Undo turning 2", ["rebuked"])


@pytest.mark.parametrize("spent_again", [False, True])
def test_a_use_does_not_come_back_after_a_rest(d35e, spent_again):
    cleric, _ = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.click(cleric, 1, 7)
    set_uses(d35e, cleric, 5)
    if spent_again:
        d35e.click(cleric, 1, 7)
    press(d35e, "undo", number=1)
    assert uses_left(d35e, cleric) == (4 if spent_again else 5)
    assert any("refilled" in card.text for card in d35e.cards())


def test_uses_come_back_in_any_order_with_more_spent_in_between(d35e):
    cleric, _ = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    for _ in range(2):
        d35e.click(cleric, 1, 7)
    press(d35e, "undo", number=1)
    d35e.click(cleric, 1, 7)
    for number, left in [(2, 4), (3, 5)]:
        press(d35e, "undo", number=number)
        assert uses_left(d35e, cleric) == left


@pytest.mark.parametrize("refused", ["system.attributes.hp.value", "flags.turn-undead.destroyed"])
def test_a_second_undo_finishes_what_foundry_refused_of_the_first(game, refused):
    cleric, ghouls = game.cleric(), game.row(1)
    start = game.snapshot()
    game.turn(cleric, 6, 1)
    game.world.refuse = lambda write: refused in write.get("data", {})
    assert not game.undo().answer["done"]
    game.world.refuse = lambda write: False
    assert game.undo().answer["done"]
    assert (game.snapshot(), game.hit_points(ghouls[0])) == (start, 9)


def test_a_hidden_undead_in_reach_is_listed_and_can_be_included(d35e):
    cleric, seen = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    hidden = d35e.row(1, ZOMBIE, hidden=True)
    d35e.monsters(1, ZOMBIE, hidden=True, at=(17, 12))
    d35e.click(cleric, 15, 7)
    [row] = d35e.gm_card.rows("left_out")
    assert (row["token"], row["buttons"][0]["label"]) == (id_of(hidden[0]), "Include")
    press(d35e, "include", *hidden)
    assert (d35e.states(seen + hidden), len(d35e.rolled)) == (["turned"] * 2, 1)
    assert d35e.public_card.title.endswith("1 flees")


def test_reveal_names_a_kind_to_the_players_from_then_on(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 1, 7)
    [row] = d35e.public_card.sections[0]["rows"]
    assert row["label"] == "Creature ×2"
    [row] = d35e.gm_card.sections[0]["rows"]
    assert row["reveal"]["tokens"] == list(map(id_of, zombies))
    press(d35e, "reveal", *zombies).go_on()
    assert d35e.public_card.section("unaffected") == ["Zombie (1)", "Zombie (2)"]
    d35e.click(cleric, 1, 7)
    assert ("Zombie" in d35e.public_card.text, "Reveal" in d35e.gm_card.text) == (True, False)


def take_the_effect_off(game, token):
    [effect] = game.effects(token)
    game.delete(f"{game.actor_uuid(token)}.ActiveEffect.{effect['_id']}")
    game.upkeep()


def switch_the_effect_off(game, token):
    [effect] = game.effects(token)
    game.update(f"{game.actor_uuid(token)}.ActiveEffect.{effect['_id']}", {"disabled": True})


def test_new_dice_do_not_bring_back_an_effect_that_was_switched_off(game):
    game.configure(rule_set="osric")
    cleric, ghouls = game.cleric(), game.row(2)
    game.click(cleric, 20, 7, 6)
    switch_the_effect_off(game, ghouls[0])
    game.load_dice(20, 7, 9)
    press(game, "roll_again")
    assert list(map(game.seconds_left, ghouls)) == [[], [9 * 60]]


def test_a_released_servant_stays_free_however_often_the_dice_are_rolled(d35e):
    priest, [skeleton] = d35e.cleric(EVIL), d35e.row(1, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7)
    take_the_effect_off(d35e, skeleton)
    for roll in (1, 15, 1, 16):
        d35e.load_dice(roll, 7)
        press(d35e, "roll_again")
        assert (d35e.states([skeleton]), side_and_owners(d35e, skeleton)) == ([""], (-1, {}))
    assert "its effect has ended since" in d35e.gm_card.of(skeleton)
    press(d35e, "overrule", skeleton).reply("rebuked")
    assert d35e.states([skeleton]) == ["rebuked"]


def test_a_released_servant_does_not_cower_when_its_place_has_been_filled(d35e):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7, chosen=skeletons[:1])
    take_the_effect_off(d35e, skeletons[0])
    use(d35e, priest, "rebuke", 15, 7, chosen=skeletons[1:])
    d35e.load_dice(15, 7)
    press(d35e, "roll_again", number=1)
    assert d35e.states(skeletons) == ["", "commanded", "commanded"]


def one_turned_and_one_too_strong(game):
    cleric = game.cleric(actors.d35e_cleric())
    return cleric, *game.row(1, ZOMBIE), *game.row(1, actors.d35e_monster("Giant", 9))


@pytest.mark.parametrize("combat_begins", ["before", "after"])
def test_an_overruled_flight_ends_with_the_others(d35e, combat_begins):
    cleric, zombie, giant = one_turned_and_one_too_strong(d35e)
    if combat_begins == "after":
        d35e.click(cleric, 15, 7)
    combat = d35e.combat(cleric, zombie, giant)
    if combat_begins == "before":
        d35e.click(cleric, 15, 7)
    d35e.upkeep()
    d35e.set_round(combat, 6)
    press(d35e, "overrule", giant).reply("turned")
    d35e.set_round(combat, 10, 2)
    assert d35e.states([zombie, giant]) == ["turned", "turned"]
    d35e.set_round(combat, 11)
    assert d35e.states([zombie, giant]) == ["", ""]


@pytest.mark.parametrize(("last_round", "seconds_left"), [(4, [42]), (13, [])])
def test_the_rounds_of_a_combat_that_has_ended_count_against_a_ruling(
    d35e, last_round, seconds_left
):
    cleric, zombie, giant = one_turned_and_one_too_strong(d35e)
    combat = d35e.combat(cleric, zombie, giant)
    d35e.click(cleric, 15, 7)
    d35e.set_round(combat, last_round)
    d35e.end_combat(combat)
    press(d35e, "overrule", giant).reply("turned")
    assert d35e.seconds_left(giant) == seconds_left


def test_roll_again_does_not_shorten_a_flight_that_was_given_since(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.click(cleric, 1, 7)
    d35e.wait(40)
    d35e.send("turn_by_hand", tokens=[id_of(zombie)])
    d35e.load_dice(15, 7)
    press(d35e, "roll_again")
    assert d35e.seconds_left(zombie) == [60]


def test_a_move_that_a_ruling_took_back_can_be_made_again(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    d35e.combat(cleric, zombie)
    start = d35e.place_of(zombie)
    d35e.click(cleric, 15, 7)
    d35e.send("flee")
    end = d35e.place_of(zombie)
    press(d35e, "overrule", zombie).reply("unaffected")
    assert d35e.place_of(zombie) == start != end
    press(d35e, "overrule", zombie).reply("turned")
    d35e.send("flee")
    assert d35e.place_of(zombie) == end


def test_a_ruling_names_a_move_that_it_cannot_take_back(d35e):
    cleric, [zombie] = d35e.cleric(actors.d35e_cleric()), d35e.row(1, ZOMBIE)
    start = {axis: d35e.world.documents[zombie][axis] for axis in "xy"}
    d35e.click(cleric, 15, 7)
    d35e.send("flee")
    d35e.update(cleric, start)
    press(d35e, "overrule", zombie).reply("unaffected")
    assert "left alone: the move of Zombie" in d35e.gm_card.notes[-1]


def test_rulings_lose_no_use_of_legendary_resistance(game):
    game.configure(rule_set="5e-2014")
    cleric = game.cleric(actors.dnd5e_cleric(level=3, uses=3))
    [lich] = game.row(1, actors.dnd5e_monster("Lich", legendary=2, hp=30))
    for _ in range(2):
        game.click(cleric, 1, by="gm").reply()
    for outcome in ("turned", "resisted"):
        press(game, "overrule", lich, number=1).reply(outcome)
        assert game.system(lich)["resources"]["legres"]["spent"] == 1
    game.undo()
    game.undo()
    assert game.system(lich)["resources"]["legres"]["spent"] == 0


def test_a_creature_that_is_hidden_later_stays_on_the_public_card(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 15, 7)
    d35e.update(zombies[0], {"hidden": True})
    press(d35e, "overrule", zombies[1]).reply("unaffected")
    assert d35e.public_card.title == "Gadriel turns undead: 1 flees and 1 is unmoved"


@pytest.mark.parametrize("combat_begins", ["before", "after"])
@pytest.mark.parametrize("acts", ["first", "last"])
def test_a_ruling_counts_its_rounds_just_as_the_dice_would_have(combat_begins, acts):
    def count_of_the_flight(check):
        game = Game(system="D35E", system_version="3.1")
        cleric, [zombie, other] = game.cleric(actors.d35e_cleric()), game.row(2, ZOMBIE)
        order = [zombie, cleric, other] if acts == "first" else [other, cleric, other, zombie]
        if combat_begins == "before":
            combat = game.combat(*order)
            game.set_round(combat, 2, 1)
        game.click(cleric, check, 7)
        if combat_begins == "after":
            game.wait(12)
            combat = game.combat(*order)
            game.upkeep()
        game.world.time += 6 * (2 if combat_begins == "before" else 3)
        game.set_round(combat, 4, 2)
        if not game.lastings(zombie):
            press(game, "overrule", zombie).reply("turned")
        [flight] = game.lastings(zombie)
        places = [each["_id"] for each in game.world.turns(combat)]
        count = flight["count"]
        return (
            flight["end"],
            count["round"],
            count["seconds_left"],
            [*map(places.index, count["anchors"])],
        )

    assert count_of_the_flight(1) == count_of_the_flight(15)


def test_a_ruling_on_one_leaves_the_others_moves_for_undo(d35e):
    cleric, zombies = d35e.cleric(actors.d35e_cleric()), d35e.row(2, ZOMBIE)
    d35e.click(cleric, 15, 7)
    d35e.send("flee")
    fled_to = d35e.place_of(zombies[1])
    press(d35e, "overrule", zombies[0]).reply("unaffected")
    assert d35e.place_of(zombies[1]) == fled_to
    d35e.undo()
    assert list(map(d35e.place_of, zombies)) == [(2, 2), (3, 2)]


def test_a_ruling_gives_back_a_legendary_resistance_that_it_replaces(game):
    cleric, [lich] = game.cleric(), game.row(1, actors.dnd5e_monster("Lich", legendary=2))
    game.turn(cleric, 6, 8).reply()
    for outcome in ("destroyed", "resisted"):
        press(game, "overrule", lich).reply(outcome)
        assert game.system(lich)["resources"]["legres"]["spent"] == 0


def test_a_pool_that_paid_for_nobody_can_be_rolled_again_and_picked_from(game):
    cleric, liches = game.cleric(), game.row(1, actors.dnd5e_monster("Lich", "9d8"))
    game.click(cleric, 6)
    game.load_dice(12)
    assert press(game, "roll_again").picker["suggested"] == list(map(id_of, liches))


def test_a_new_duration_that_foundry_refuses_is_not_reported_as_done(game):
    game.configure(rule_set="osric")
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.click(cleric, 20, 7, 6)
    before = game.seconds_left(ghoul)
    game.world.refuse = lambda write: write.get("kind") == "ActiveEffect"
    game.load_dice(20, 7, 9)
    assert not press(game, "roll_again").answer["done"]
    assert game.seconds_left(ghoul) == before


def test_a_refused_duration_is_noticed_where_the_flight_had_replaced_an_earlier_one(game):
    game.configure(shared_duration=True)
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.turn(cleric, 6, 8, 20, pick=[ghoul])
    game.world.refuse = lambda write: write["kind"] == "ActiveEffect"
    game.load_dice(6, 30)
    assert not press(game, "roll_again").confirm(ghoul).answer["done"]
    assert game.seconds_left(ghoul) == [1200]

    game.world.refuse = lambda write: False
    game.load_dice(30)
    assert press(game, "roll_again").confirm(ghoul).answer["done"]
    assert game.seconds_left(ghoul) == [1800]
    game.undo()
    assert game.seconds_left(ghoul) == [600]


def test_a_revision_keeps_the_places_modifier_and_the_settings_of_its_time(game):
    game.configure(shared_duration=True)
    cleric, ghouls = game.cleric(), game.row(3)
    game.turn(cleric, 6, 8, 20, 20, 10)
    game.configure(shared_duration=False)
    game.update(game.scene, {"flags.turn-undead.modifier": {"value": 5}})
    press(game, "overrule", ghouls[1]).reply("turned")
    assert (game.seconds_left(ghouls[1]), len(game.rolled)) == ([600], 3)
    assert not {"+5", "-5"} & set(game.gm_card.stats.values())


def test_a_spell_that_a_later_casting_lost_stays_lost_whatever_becomes_of_an_earlier():
    game = Game(system="shadowdark")
    priest, _ = game.cleric(actors.shadowdark_priest()), game.row(1, actors.shadowdark_monster())
    game.click(priest, 15, 20)
    game.click(priest, 2)
    game.load_dice(2)
    press(game, "roll_again", number=1)
    press(game, "undo", number=1)
    assert game.item(priest, "Turn Undead")["system"]["lost"]


def test_new_dice_spend_no_legendary_resistance_under_a_later_turning(game):
    cleric, other = game.cleric(), game.cleric(at=(1, 3))
    [lich] = game.row(1, actors.dnd5e_monster("Lich", "9d8", legendary=3))
    game.click(cleric, 6)
    game.turn(other, 12, 8).reply()
    game.load_dice(12, 8)
    refused = press(game, "roll_again", number=1).confirm(lich).reply()
    assert refused.message.startswith("Undo turning 2")
    assert game.system(lich)["resources"]["legres"]["spent"] == 1


def test_one_that_is_let_in_does_not_serve_in_room_that_has_been_filled_since(d35e):
    priest, seen = d35e.cleric(EVIL), d35e.row(1, ZOMBIE)
    hidden = d35e.row(1, actors.d35e_monster(hit_dice=2), hidden=True)
    use(d35e, priest, "rebuke", 15, 7)
    later = d35e.row(2, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 15, 7, chosen=later)
    press(d35e, "include", *hidden, number=1)
    assert d35e.states(seen + hidden + later) == ["rebuked"] * 2 + ["commanded"] * 2


def test_a_ruling_that_just_fills_the_room_is_not_past_the_limit(d35e):
    priest, skeletons = d35e.cleric(EVIL), d35e.row(3, actors.d35e_monster(hit_dice=2))
    use(d35e, priest, "rebuke", 1, 7)
    for skeleton, is_past in zip(skeletons, (False, False, True), strict=True):
        press(d35e, "overrule", skeleton).reply("commanded")
        assert ("past the limit" in d35e.gm_card.text) == is_past


def test_a_revision_after_the_encounter_bars_nobody_from_the_next(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    game.send("new_encounter")
    press(game, "overrule", ghoul).reply("resisted")
    assert game.can_pick(cleric, ghoul)


def test_hit_points_that_the_gm_has_typed_are_what_a_ruling_sears(game):
    game.configure(rule_set="5e-2024")
    cleric = game.cleric(actors.dnd5e_cleric(level=5, uses=2))
    typed = {"turn-undead": {"overrides": {"hit_points": 40}}}
    [wight] = game.row(1, actors.dnd5e_monster("Wight", hp=5), flags=typed)
    game.click(cleric, 20, 12)
    press(game, "overrule", wight).reply("turned")
    assert (game.hit_points(wight), game.states([wight])[0].split()[0]) == (28, "turned")
