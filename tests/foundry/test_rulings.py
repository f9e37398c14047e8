"""A ruling is stored on a creature's kind where that is safe, and else on its token."""

import pytest

from standin import actors
from standin.table import ID, id_of


def overrides(game, uuid):
    stored = game.world.documents[uuid]["flags"].get(ID, {}).get("overrides", {})
    return {name: value for name, value in stored.items() if name != "version"}


@pytest.mark.parametrize(
    ("names", "is_for_the_kind"),
    [
        (["Commoner 1", "Commoner 2"], True),
        (["Corpse", "Miller"], False),
        (["Corpse", "Corpse"], False),
    ],
)
def test_a_ruling_holds_for_a_kind_whose_tokens_bear_its_name(game, names, is_for_the_kind):
    actor = game.actor(actors.dnd5e_monster("Commoner", kind="humanoid"))
    token, _ = (game.token(actor, name=name) for name in names)
    assert game.send("mark_undead", tokens=[id_of(token)]).answer["done"]
    holder, other = (actor, token) if is_for_the_kind else (token, actor)
    assert (overrides(game, holder), overrides(game, other)) == ({"undead": True}, {})
