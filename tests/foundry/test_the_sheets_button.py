"""A turning that starts on the sheet: Shadowdark's own casting, and D35E's two counts."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game
from tests.texts import TEXTS


@pytest.fixture
def shadowdark():
    game = Game(system="shadowdark")
    game.configure(sheet_feature=True)
    return game


def cast(game, priest, natural, total, *checks, kind="turn", by="player"):
    casting = {"natural": natural, "total": total}
    return game.click(priest, *checks, kind=kind, by=by, fields={"casting": casting})


def is_lost(game, priest):
    return game.item(priest, "Turn Undead")["system"]["lost"]


def lose_the_spell(game, priest):
    spell = game.item(priest, "Turn Undead")["_id"]
    game.update(game.actor_uuid(priest), {"system.lost": True}, item=spell)


def test_the_systems_total_stands_and_only_the_undead_roll(shadowdark):
    """Each rolls at -1 against 17: 7 is ten short, and 17 resists."""
    priest, undead = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(3, actors.shadowdark_monster()),
    )
    cast(shadowdark, priest, 10, 17, 8, 9, 18)
    assert (shadowdark.states(undead), shadowdark.rolled) == (
        ["dead", "turned", ""],
        ["1d20 + 1d20 + 1d20"],
    )
    assert not any(message["rolls"] for message in shadowdark.messages)


def test_the_spell_is_neither_checked_nor_spent(shadowdark):
    priest, undead = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(1, actors.shadowdark_monster()),
    )
    cast(shadowdark, priest, 2, 4)
    assert (is_lost(shadowdark, priest), shadowdark.public_card.notes) == (False, [])
    lose_the_spell(shadowdark, priest)
    cast(shadowdark, priest, 12, 14, 10)
    assert shadowdark.states(undead) == ["turned"]


def test_a_scroll_is_cast_at_its_readers_own_level(shadowdark):
    bard = shadowdark.cleric(actors.shadowdark_priest(level=2) | {"items": []})
    undead = [
        *shadowdark.row(1, actors.shadowdark_monster(level=2)),
        *shadowdark.row(1, actors.shadowdark_monster(level=3)),
    ]
    cast(shadowdark, bard, 18, 18, 2, 2)
    assert shadowdark.states(undead) == ["dead", "turned"]


def test_a_casting_is_not_trusted_without_the_setting(shadowdark):
    shadowdark.configure(sheet_feature=False)
    priest, undead = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(1, actors.shadowdark_monster()),
    )
    assert cast(shadowdark, priest, 20, 99).answer["cannot_act"]
    assert (shadowdark.states(undead), shadowdark.pages) == ([""], {})


def test_luck_rolls_the_players_own_latest_casting_again(shadowdark):
    priest, undead = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(1, actors.shadowdark_monster()),
    )
    cast(shadowdark, priest, 2, 4)
    first_card = shadowdark.public_card.id
    assert cast(shadowdark, priest, 12, 14, 10, kind="cast_again").answer == {"done": True}
    assert shadowdark.public_card.id != first_card
    assert (shadowdark.states(undead), len(shadowdark.messages)) == (["turned"], 2)
    assert shadowdark.public_card.stats["Total"] == 14


@pytest.mark.parametrize("latest", ["the GM's", "from the skull", "undone", "another's", "over"])
def test_luck_changes_no_other_attempt(shadowdark, latest):
    priest, undead = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(1, actors.shadowdark_monster()),
    )
    cast(shadowdark, priest, 2, 4)
    if latest == "the GM's":
        cast(shadowdark, priest, 2, 4, by="gm")
    elif latest == "from the skull":
        shadowdark.click(priest, 2)
    elif latest == "undone":
        shadowdark.undo()
    elif latest == "over":
        shadowdark.send("new_encounter")
    by = "player2" if latest == "another's" else "player"
    assert not cast(shadowdark, priest, 19, 21, kind="cast_again", by=by).answer["done"]
    assert shadowdark.states(undead) == [""]


def d35e_cleric(game, uses):
    sheet = actors.d35e_cleric()
    feature = {"uniqueId": "cleric-turn-undead", "uses": {"value": uses}}
    sheet["items"].append(actors.item("attack", "Turn/Rebuke Undead", **feature))
    return game.cleric(sheet)


@pytest.mark.parametrize("on_the_item", [5, 1])
def test_d35es_two_counts_are_kept_in_step_and_both_come_back(on_the_item):
    game = Game(system="D35E", system_version="3.1")
    cleric, [zombie] = d35e_cleric(game, on_the_item), game.row(1, actors.d35e_monster("Zombie", 3))

    def counts():
        own = game.item(cleric, "Turn/Rebuke Undead")["system"]["uses"]["value"]
        return game.system(cleric)["attributes"]["turnUndeadUses"], own

    game.click(cleric, 15, 7)
    assert (counts(), game.gm_card.rows("turned")[0]["token"]) == ((4, 4), id_of(zombie))
    game.undo()
    assert counts() == (5, on_the_item)


def test_a_new_d35e_cleric_is_told_to_rest_first():
    game = Game(system="D35E", system_version="3.1")
    cleric, _ = d35e_cleric(game, 1), game.row(1, actors.d35e_monster())
    game.update(game.actor_uuid(cleric), {"system.attributes.turnUndeadUses": 0})
    assert "first rest" in game.click(cleric).message


def test_luck_on_a_casting_that_was_refused_leaves_the_one_before(shadowdark):
    priest = shadowdark.cleric(actors.shadowdark_priest())
    undead = shadowdark.row(2, actors.shadowdark_monster())
    shadowdark.combat(priest, *undead)
    cast(shadowdark, priest, 18, 20, 2, 15)
    assert "already tried this round" in cast(shadowdark, priest, 3, 5).message
    assert not cast(shadowdark, priest, 2, 4, kind="cast_again").answer["done"]
    assert shadowdark.states(undead) == ["dead", "turned"]


@pytest.mark.parametrize("secrets", [0, 1])
def test_luck_works_whatever_another_priest_has_done_to_the_unseen(shadowdark, secrets):
    priest = shadowdark.cleric(actors.shadowdark_priest())
    other = shadowdark.cleric(actors.shadowdark_priest(), owner="player2", at=(1, 3))
    seen = shadowdark.row(1, actors.shadowdark_monster())
    unseen = shadowdark.row(secrets, actors.shadowdark_monster())

    def casting(natural):
        return {"unseen": unseen, "fields": {"casting": {"natural": natural, "total": natural + 2}}}

    shadowdark.click(priest, **casting(2))
    shadowdark.click(other, 20, *[10] * secrets, by="player2", **casting(12))
    assert shadowdark.click(priest, 10, 10, kind="cast_again", **casting(15)).answer["done"]
    assert shadowdark.states(seen) == ["turned"]


def test_another_attack_with_uses_is_not_a_count_of_turnings():
    game = Game(system="D35E", system_version="3.1")
    export = actors.d35e_cleric()
    export["items"].append(actors.item("attack", "Smite", uses={"value": 1}))
    cleric, _ = game.cleric(export), game.row(1, actors.d35e_monster())
    game.click(cleric, 15, 7)
    assert game.item(cleric, "Smite")["system"]["uses"]["value"] == 1


def test_luck_is_not_trusted_without_the_setting_and_only_a_gm_is_told_why_it_fails(shadowdark):
    priest, _ = (
        shadowdark.cleric(actors.shadowdark_priest()),
        shadowdark.row(1, actors.shadowdark_monster()),
    )
    cast(shadowdark, priest, 2, 4)
    shadowdark.configure(sheet_feature=False)
    assert cast(shadowdark, priest, 20, 22, kind="cast_again").answer["cannot_act"]
    shadowdark.configure(sheet_feature=True)
    shadowdark.undo()
    for user, key in [("gm", "attempt_over"), ("player", "cannot_cast_again")]:
        refused = cast(shadowdark, priest, 20, 22, kind="cast_again", by=user)
        assert refused.message == TEXTS["Refusal"][key]
