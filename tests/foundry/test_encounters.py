"""An encounter has one definition, for pools, immunity and untimed flights alike."""

import pytest

from standin import actors
from standin.table import JOURNAL, id_of
from tests.foundry.game import Game
from tests.foundry.tab import Tab
from turn_undead.foundry.protocol.requests import Combat, Combatant
from turn_undead.foundry.record.lasting import anchors_in


@pytest.fixture(params=["pool", "immunity", "flight"])
def lasting(request, game):
    """Something that lasts for an encounter: its tokens, and a way to make it and then test it."""
    cleric, [ghoul] = game.cleric(), game.row(1, actorLink=True)

    def begin():
        if request.param == "pool":
            attempt = game.click(cleric, 7).answer["attempt"]
            return lambda: (
                game.record["attempts"][attempt]["stage"]["kind"] == "open"
                and len(game.cards()) == 1
            )
        if request.param == "immunity":
            game.turn(cleric, 6, 20)
            return lambda: not game.can_pick(cleric, ghoul)
        game.configure(rule_set="bx")
        game.turn(cleric, 7, 7)
        return lambda: game.states([ghoul]) == ["turned"]

    return cleric, ghoul, begin


@pytest.mark.parametrize("fighters", ["both", "cleric", "target"])
def test_it_lasts_as_long_as_the_combat_that_the_cleric_or_a_target_is_in(game, lasting, fighters):
    cleric, ghoul, begin = lasting
    combat = game.combat(
        *{"both": (cleric, ghoul), "cleric": (cleric,), "target": (ghoul,)}[fighters]
    )
    lasts = begin()
    game.wait(world=7200, real=48 * 3600)
    assert lasts()
    game.end_combat(combat)
    assert not lasts()


@pytest.mark.parametrize("begun", ["before", "during"])
def test_an_older_combat_that_the_cleric_is_still_in_is_not_the_encounter(game, lasting, begun):
    cleric, ghoul, begin = lasting
    game.combat(cleric)
    game.now += 60
    lasts = begin() if begun == "before" else None
    combat = game.combat(cleric, ghoul)
    lasts = lasts or begin()
    game.upkeep()
    game.end_combat(combat)
    assert not lasts()


def test_somebody_elses_combat_does_not_end_it(game, lasting):
    *_, begin = lasting
    combat = game.combat(*game.row(1, actors.dnd5e_monster("Wolf", kind="beast")))
    lasts = begin()
    game.end_combat(combat)
    assert lasts()


def test_starting_a_combat_takes_in_what_was_just_rolled(game, lasting):
    cleric, _, begin = lasting
    lasts = begin()
    combat = game.combat(cleric, round=0)
    game.set_round(combat, 1)
    game.wait(7200)
    assert lasts()
    game.end_combat(combat)
    assert not lasts()


@pytest.mark.parametrize(("clock", "seconds"), [("world", 3600), ("real", 12 * 3600)])
def test_outside_combat_it_lapses(game, lasting, clock, seconds):
    *_, begin = lasting
    lasts = begin()
    game.wait(**{clock: seconds - 1})
    assert lasts()
    game.wait(**{clock: 1})
    assert not lasts()


def test_the_gm_can_start_a_new_one_and_is_told_where(game, lasting):
    *_, begin = lasting
    lasts = begin()
    assert game.send("new_encounter").message.startswith("A new encounter has begun on Crypt")
    assert not lasts()


def test_each_attempt_keeps_it_going(game, lasting):
    *_, begin = lasting
    lasts = begin()
    other, bystander = game.cleric(owner="player2", at=(1, 4)), game.row(1)
    game.wait(3000)
    assert game.turn(other, 7, 7, 10, by="player2", chosen=bystander, pick=bystander).answer["done"]
    for card in game.cards()[-2:]:
        game.delete(f"ChatMessage.{card.id}")
    game.wait(3000)
    assert lasts()


def test_immunity_goes_along_when_the_combat_moves_to_another_scene(game):
    cleric, [ghoul] = game.cleric(), game.row(1, actorLink=True)
    combat = game.combat(cleric, ghoul)
    game.turn(cleric, 6, 20)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    moved = [
        game.world.add("Token", game.world.documents[token] | {"_id": f"{n:016}"}, cellar)
        for n, token in enumerate((cleric, ghoul))
    ]
    game.delete(game.scene)
    game.set_round(combat, 2)
    assert "have resisted" in game.click(moved[0]).message


def test_immunity_is_for_one_token_and_one_cleric_and_timers_outlast_it(game):
    cleric, ghouls = game.cleric(), game.row(2)
    second = game.cleric(at=(1, 4))
    game.turn(cleric, 6, 8, 20, 10)
    assert [game.can_pick(cleric, ghoul) for ghoul in ghouls] == [True, False]
    assert game.can_pick(second, ghouls[1])
    game.send("new_encounter")
    assert game.seconds_left(ghouls[0]) == [600]


def test_a_new_encounter_that_races_the_writes_still_ends_the_flight(ose):
    cleric, zombies = ose.cleric(actors.ose_cleric()), ose.row(2, actors.ose_monster("Zombie"))
    ose.load_dice(7, 12)
    ose.upkeep()
    turning = ose.start(cleric).run(until="stored")
    ending = ose.event("new_encounter", tab=Tab(ose))
    ending.step()
    turning.run(), ending.run()
    assert (ose.states(zombies), len(ose.turned)) == (["", ""], 1)


def test_an_untimed_flight_carries_the_end_of_its_encounter(ose):
    cleric, [zombie] = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    ose.turn(cleric, 7, 12)
    assert ose.lastings(zombie)[0]["lapse"] == {
        "world_time": 1000 + 3600,
        "real_time": ose.now + 12 * 3600,
    }
    combat = ose.combat(cleric)
    ose.upkeep()
    assert [ose.lastings(zombie)[0].get(key) for key in ("combat", "lapse")] == [
        id_of(combat),
        None,
    ]


def test_the_damage_setting_reaches_those_already_fleeing(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    assert "health" not in game.lastings(ghoul)[0]
    game.configure(damage_ends_flight=True)
    game.upkeep()
    assert game.lastings(ghoul)[0]["health"] == [
        "system.attributes.hp.value",
        "system.attributes.hp.temp",
    ]


def test_a_combat_forgotten_on_an_old_scene_holds_nothing_a_week_later(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.combat(cleric, ghoul)
    game.turn(cleric, 6, 20)
    game.now += 7 * 24 * 3600
    cellar = game.world.add("Scene", {"name": "Cellar"})
    there = game.world.add("Token", game.world.documents[cleric], cellar)
    game.monsters(2, scene=cellar)
    assert game.turn(there, 6, 8, 8, 10, 10).answer == {"done": True}
    assert "picker" in game.click(there).answer


def test_a_new_encounter_clears_what_was_brought_from_the_last_scene(game):
    cleric, [boss] = game.cleric(), game.row(1, actorLink=True)
    other = game.cleric(at=(1, 4))
    game.turn(cleric, 6, 20)
    game.click(other, 7)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    there = [
        game.world.add("Token", game.world.documents[each], cellar)
        for each in (cleric, boss, other)
    ]
    game.send("new_encounter", scene=id_of(cellar))
    assert game.can_pick(there[0], there[1])
    assert game.click(there[2], 30).picker["pool"] == 30


def test_deleting_a_second_combat_leaves_the_first_ones_immunity(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    first = game.combat(cleric, ghoul)
    game.turn(cleric, 6, 20)
    game.now += 60
    second = game.combat(cleric, ghoul)
    game.upkeep()
    game.end_combat(second)
    game.set_round(first, 2)
    assert "have resisted" in game.click(cleric).message


@pytest.mark.parametrize("joins", ["before", "after"])
@pytest.mark.parametrize(
    ("system", "rules", "cleric", "monster", "dice", "rounds"),
    [
        (
            "shadowdark",
            "auto",
            actors.shadowdark_priest(),
            actors.shadowdark_monster(),
            (12, 10),
            5,
        ),
        ("dnd5e", "5e-2014", actors.dnd5e_cleric(), actors.dnd5e_monster(), (1,), 10),
        ("D35E", "auto", actors.d35e_cleric(level=1), actors.d35e_monster(), (15, 7), 10),
        ("ars", "osric", actors.ars_cleric(), actors.ars_monster(), (20, 7, 4), 4),
    ],
)
def test_in_combat_an_effect_in_rounds_ends_by_rounds_alone(
    joins, system, rules, cleric, monster, dice, rounds
):
    game = Game(system=system)
    game.configure(rule_set=rules, fleeing="off")
    cleric, undead = game.cleric(cleric), game.row(1, monster)
    combat = game.combat(cleric, *undead, round=int(joins == "before"))
    game.click(cleric, *dice)
    game.set_round(combat, 1)
    game.wait(10 * 3600)
    game.set_round(combat, rounds)
    assert game.states(undead) == ["turned"]
    game.set_round(combat, rounds + 1)
    assert game.states(undead) == [""]


def test_the_rounds_that_are_left_when_a_combat_ends_go_by_the_clock():
    game = Game(system="shadowdark")
    priest, undead = (
        game.cleric(actors.shadowdark_priest()),
        game.row(1, actors.shadowdark_monster()),
    )
    combat = game.combat(priest, *undead)
    game.click(priest, 12, 10)
    game.world.time += 3600
    game.set_round(combat, 4)
    game.end_combat(combat)
    assert game.seconds_left(undead[0]) == [2 * 6 * 60]


def test_a_new_encounter_leaves_another_scene_alone_but_for_those_who_have_come_from_it(game):
    cleric, [boss], [guard, runner] = game.cleric(), game.row(1, actorLink=True), game.row(2)
    game.turn(cleric, 6, 20, 20, pick=[boss, guard])
    game.configure(rule_set="bx")
    game.turn(cleric, 7, 7, chosen=[runner])
    game.configure(rule_set="save")
    cellar = game.world.add("Scene", {"name": "Cellar"})
    game.world.add("Token", game.world.documents[boss], cellar)
    game.send("new_encounter", scene=id_of(cellar))
    assert [game.can_pick(cleric, each) for each in (boss, guard)] == [True, False]
    assert game.states([runner]) == ["turned"]


@pytest.mark.parametrize("in_the_combat", [True, False])
def test_a_new_encounter_reaches_as_far_as_a_combat_on_its_scene(game, in_the_combat):
    cleric, [ghoul] = game.cleric(), game.row(1)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    rats = game.monsters(1, scene=cellar)
    game.combat(cleric, ghoul, *rats * in_the_combat)
    game.turn(cleric, 6, 20)
    game.send("new_encounter", scene=id_of(cellar))
    assert game.can_pick(cleric, ghoul) == in_the_combat


@pytest.mark.parametrize(("world", "real"), [(3600, 0), (0, 12 * 3600)])
def test_a_combat_that_starts_after_it_has_lapsed_does_not_revive_it(game, lasting, world, real):
    cleric, ghoul, begin = lasting
    lasts = begin()
    game.world.time += world
    game.now += real
    game.combat(cleric, ghoul)
    game.upkeep()
    assert not lasts()


def test_it_ends_with_a_combat_that_was_deleted_unnoticed(game, lasting):
    cleric, ghoul, begin = lasting
    combat = game.combat(cleric, ghoul)
    lasts = begin()
    game.delete(combat)
    game.upkeep()
    assert not lasts()


def test_without_the_record_an_untimed_flight_goes_by_its_creatures_combat(ose):
    cleric, [zombie] = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    ose.turn(cleric, 7, 12)
    ose.delete(JOURNAL)
    combat = ose.combat(zombie)
    ose.upkeep()
    ose.wait(7200)
    assert ose.states([zombie]) == ["turned"]
    ose.end_combat(combat)
    assert ose.states([zombie]) == [""]


@pytest.mark.parametrize(("clock", "seconds"), [("world", 3600), ("real", 12 * 3600)])
def test_numbers_begin_again_with_the_next_encounter(game, clock, seconds):
    cleric, ghouls = game.cleric(), game.row(2)
    game.turn(cleric, 6, 20, unseen=ghouls[1:], unwitnessed=ghouls[1:])
    game.wait(**{clock: seconds})
    assert game.click(cleric, unseen=ghouls[:1]).picker["rows"][0]["label"] == "Creature 1"


def test_a_new_encounter_ends_what_a_cleric_who_has_left_did_here(game):
    cleric, [ghoul] = game.cleric(), game.row(1)
    game.turn(cleric, 6, 20)
    source = game.world.documents[cleric]
    game.delete(cleric)
    game.send("new_encounter")
    assert game.can_pick(game.world.add("Token", source, game.scene), ghoul)


def test_a_new_encounter_gives_the_cleric_another_try_in_the_same_round(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.combat(cleric, *ghouls)
    game.turn(cleric, 6, 20)
    game.send("new_encounter")
    assert "picker" in game.click(cleric).answer


def test_an_attempt_on_another_scene_does_not_keep_it_going(game, lasting):
    *_, begin = lasting
    lasts = begin()
    cellar = game.world.add("Scene", {"name": "Cellar"})
    other, _ = game.cleric(scene=cellar), game.monsters(1, scene=cellar)
    game.wait(3000)
    assert game.turn(other, 7, 7, 10).answer["done"]
    game.wait(600)
    assert not lasts()


def test_a_fight_on_another_scene_does_not_stop_the_clock(game):
    game.configure(rule_set="5e-2014")
    cleric, undead = game.cleric(), game.row(1)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    game.combat(*game.monsters(1, scene=cellar))
    game.click(cleric, 1)
    game.wait(60)
    assert game.states(undead) == [""]


def test_an_effect_with_no_attempt_is_not_renewed_by_the_passing_of_time(ose):
    _, [zombie] = ose.cleric(actors.ose_cleric()), ose.row(1, actors.ose_monster("Zombie"))
    ose.send("turn_by_hand", tokens=[id_of(zombie)])
    ose.wait(3000)
    ose.wait(600)
    assert ose.states([zombie]) == [""]


def test_a_cleric_who_has_moved_on_ends_only_their_own_forgotten_encounter(game):
    cleric, other, [ghoul] = game.cleric(), game.cleric(at=(1, 3)), game.row(1)
    game.combat(cleric, other, ghoul)
    for each in (cleric, other):
        game.turn(each, 6, 20)
    game.now += 12 * 3600
    cellar = game.world.add("Scene", {"name": "Cellar"})
    game.click(game.world.add("Token", game.world.documents[cleric], cellar))
    assert [each["encounter"].get("over") for each in game.attempts("applied")] == [True, None]


def test_another_combat_does_not_stand_in_for_one_that_was_deleted_unnoticed(game, lasting):
    cleric, ghoul, begin = lasting
    combat = game.combat(cleric, ghoul)
    lasts = begin()
    game.delete(combat)
    game.combat(cleric, ghoul)
    game.upkeep()
    assert not lasts()


def test_a_new_encounter_needs_its_scene(game):
    assert "has been deleted" in game.send("new_encounter", scene="gone").message


@pytest.mark.parametrize("is_in_one", [True, False])
def test_a_creature_lives_by_its_own_combat_or_else_the_newest_on_its_scene(game, is_in_one):
    game.configure(rule_set="5e-2014")
    cleric, [ghoul] = game.cleric(), game.row(1)
    older = game.combat(cleric, *[ghoul] * is_in_one)
    game.now += 60
    newer = game.combat(cleric)
    game.click(cleric, 1)
    assert game.lastings(ghoul)[0]["count"]["combat"] == id_of(older if is_in_one else newer)


def test_a_linked_creature_lives_by_the_combat_on_the_scene_where_it_was_turned(game):
    game.configure(rule_set="5e-2014")
    cleric, [ghoul] = game.cleric(), game.row(1, actorLink=True)
    combat = game.combat(cleric)
    game.click(cleric, 1)
    assert game.lastings(ghoul)[0]["count"]["combat"] == id_of(combat)


def test_a_combat_on_another_scene_counts_as_running_from_when_it_was_last_played(game):
    game.configure(rule_set="5e-2014")
    cleric, [ghoul] = game.cleric(), game.row(1, actorLink=True)
    cellar = game.world.add("Scene", {"name": "Cellar"})
    combat = game.combat(game.token(game.actor_uuid(ghoul), scene=cellar, actorLink=True))
    game.now += 24 * 3600
    game.set_round(combat, 2)
    game.click(cleric, 1)
    assert game.lastings(ghoul)[0]["count"]["combat"] == id_of(combat)


@pytest.mark.parametrize(
    ("order", "turn", "anchors"),
    [("xgcg", 2, [2, 3]), ("gcx", 1, [1]), ("xgc", 2, [2]), ("cxgg", 0, [0, 2]), ("gc", 0, [0])],
)
def test_rounds_are_counted_from_whoever_is_acting_or_else_the_creatures_next_turn(
    order, turn, anchors
):
    combatants = [Combatant(uuid=str(place), creature=each) for place, each in enumerate(order)]
    assert anchors_in(Combat(id="a", combatants=combatants), turn, "g") == list(map(str, anchors))


def test_an_encounter_that_the_gm_has_ended_frees_its_numbers_and_joins_no_combat(game):
    cleric, ghouls = game.cleric(), game.row(1)
    game.turn(cleric, 6, 20)
    game.send("new_encounter")
    game.combat(cleric, *ghouls)
    game.upkeep()
    [attempt] = game.attempts("applied")
    assert (game.record["numberings"], attempt["encounter"].get("combat")) == ({}, None)
