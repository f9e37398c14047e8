"""`tests/foundry/tab.py` stands in for the module in most tests. It must ask and write the same."""

import copy
import json

import pytest

from standin import actors
from standin.table import ID, id_of
from tests.foundry.cards import drawing_of
from tests.foundry.game import Game, Play
from turn_undead.foundry.protocol.requests import Request

SEE_THROUGH = """
const { seeThrough } = await import("./modules/turn-undead/scripts/play/steps.mjs");
await seeThrough(arg, game.user, () => {});
await standin.caughtUp();
"""
NOW = 1_800_000_000
OF_ONE_TAB = ("tab", "tabs")


def set_the_scene(table, rules):
    table.configure(rule_set=rules)
    good = table.cleric(actors.dnd5e_cleric(level=5, uses=2), evil=False, charisma_modifier=2)
    priest = table.cleric(
        actors.dnd5e_cleric("Priest", level=9), at=(1, 3), evil=True, charisma_modifier=2
    )
    undead = [
        *table.row(2, actors.dnd5e_monster(hp=30)),
        *table.row(1, actors.dnd5e_monster("Wight", "4d8", hp=9)),
    ]
    table.wall((7, 0), (7, 13), "door")
    table.combat(good, *undead)
    return good, priest, undead


def script(game, good, priest, undead):
    """Each event, with its dice. Later ones depend on what the earlier did."""
    rules = game.world.settings[f"{ID}.rule_set"]

    def click(cleric, **more):
        return {"kind": "turn", "token": id_of(cleric), "aim": game.aim(cleric)} | more

    pick = list(map(id_of, undead))
    yield (
        click(good, pick=pick),
        {"save": (30, 8, 1, 8, 10, 10), "5e-2024": (1, 20, 1, 12), "d20": (15, 7)}[rules],
    )
    yield {"kind": "flee", "open_doors": True}, ()
    yield {"kind": "take_back_move"}, ()
    yield {"kind": "flee"}, ()
    if rules == "d20":
        yield click(priest, power="rebuke"), (15, 7)
    for attempt in reversed(game.attempts("applied")):
        yield {"kind": "undo", "attempt": attempt["id"]}, ()
    yield {"kind": "mark_living", "tokens": pick[:1]}, ()


def without(data, keys):
    if isinstance(data, dict):
        return {
            key: without(value, keys)
            for key, value in data.items()
            if key not in keys and value != []
        }
    return [without(each, keys) for each in data] if isinstance(data, list) else data


def as_python_reads_it(params):
    request = Request.model_validate(params).model_dump(mode="json")
    for effect in request["effects"]:
        effect["flag"] = json.loads(effect["flag"])
    request["effects"].sort(key=lambda effect: (effect["creature"], effect["id"]))
    request["record"]["archives"].sort()
    # A live sheet has more on it than an export. `test_game_systems.py` compares those.
    return without(request, (*OF_ONE_TAB, "sheets", "sheet"))


def world_of(table):
    effects = {
        token: sorted(map(json.dumps, table.lastings(token)))
        for token in table.world.documents
        if token.split(".")[-2] == "Token"
    }
    lastings = {token: list(map(json.loads, each)) for token, each in effects.items()}
    documents = {
        uuid: each for uuid, each in table.snapshot().items() if "ActiveEffect" not in uuid
    }
    cards = {
        each["_id"]: (without(drawing_of(each).get("card"), ()), each["whisper"], each["author"])
        for each in table.messages
    }
    return documents, table.states(effects), lastings, cards, without(table.parts, OF_ONE_TAB)


@pytest.mark.parametrize("rules", ["save", "5e-2024", "d20"])
def test_the_module_and_the_tests_tab_make_the_same_requests_and_the_same_world(
    table, impostor, rules
):
    table.address = impostor.address
    table.world.clock = lambda: NOW
    cast = set_the_scene(table, rules)
    game = Game(copy.deepcopy(table.world))
    gm = table.join()
    gm.run("Date.now = () => arg", 1000 * NOW)
    gm.run("await api.newEncounter()")
    impostor.requests.clear()

    for number, (fields, dice) in enumerate(script(game, *cast)):
        event = {"id": f"event{number}", "scene": id_of(game.scene)} | fields
        game.load_dice(*dice)
        assert Play(game.tab, event, "gm").run().answer["done"]
        gm.load_dice(*dice)
        gm.run(SEE_THROUGH, event)
        assert world_of(table) == world_of(game)
    sent = [
        each["params"] for each in impostor.requests if each["params"]["event"]["kind"] != "upkeep"
    ]
    assert list(map(as_python_reads_it, sent)) == list(map(as_python_reads_it, game.requests))
