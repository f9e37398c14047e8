from hypothesis import given
from hypothesis import strategies as st

from standin.actors import dnd5e_monster, facts_of
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.overrides import Overrides, with_stored_overrides

ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


def with_flag(actor, **overrides):
    return facts_of(actor | {"flags": {"turn-undead": {"overrides": overrides}}})


def test_an_overridden_save_keeps_the_sheets_dice():
    ghoul = dnd5e_monster(wisdom=18)
    ghoul["system"]["bonuses"] = {"abilities": {"save": "-1d4"}}
    assert str(with_flag(ghoul, save_modifier="1").save("wisdom").bonus) == "+1 - 1d4"


def test_a_damaged_override_is_passed_over():
    facts = with_flag(dnd5e_monster(), hit_dice="lots", level=True, dc=15, version=1)
    assert (facts.hit_dice.number, facts.level, facts.dc) == (2, None, 15)


@given(st.sampled_from([*SYSTEMS.values(), generic_system("a", "b", "c")]), st.data())
def test_whatever_is_typed_into_a_sheet_is_read_without_an_error(system, data):
    def values(keys):
        return st.dictionaries(st.sampled_from(sorted(keys)), ANYTHING)

    sheet = {
        "name": data.draw(st.text(max_size=20)),
        "type": data.draw(st.sampled_from(["npc", "monster", "character", "NPC", "Player"])),
        "values": data.draw(values({*system.wanted.values, *system.wanted.formulas})),
        "items": [
            {"type": kind} | data.draw(values(["name", "excerpts", *paths]))
            for kind, paths in list(system.wanted.items.items())[:4]
        ],
        "changes": [data.draw(values(["value", "type", "conditions"])) | {"key": "save"}],
        "actor_overrides": data.draw(values(Overrides.model_fields)),
    }
    facts = with_stored_overrides(system.read(sheet, {}), sheet)
    assert facts.hit_dice is None or 1 <= facts.hit_dice.number <= 1000
