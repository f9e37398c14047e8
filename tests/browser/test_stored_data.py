"""What each format version stored must keep opening. Add a test for a new version; never edit an old one."""

import time

from playwright.sync_api import expect

from tests.standin.table import STATUS, id_of, until


def test_format_1(table):
    cleric, ghouls = table.cleric(version=1, dc=17, level=None), table.monsters(3)
    key, attempt, scene = table.world.documents[cleric]["actorId"], "attempt000000001", id_of(table.scene)
    flight = {
        "version": 1,
        "attempt": attempt,
        "cleric": key,
        "name": "Gadriel",
        "end": 1600,
        "rounds": [],
        "health": [],
    }
    for ghoul in ghouls[:2]:
        effect = {"_id": key, "statuses": [STATUS], "flags": {"turn-undead": {"flight": flight}}}
        table.world.add("ActiveEffect", effect, table.actor_uuid(ghoul))
    lapse = {"world_time": 4600, "real_time": time.time() + 3600}
    record = {"cleric": key, "token": id_of(cleric), "combat": None, "round": None, "lapse": lapse}
    ledger = {
        "version": 1,
        "attempts": {attempt: record | {"resisted": [id_of(ghouls[2])]}},
        "labels": {id_of(ghouls[0]): 7},
        "fled": {id_of(ghoul): table.world.documents[ghoul]["actorId"] for ghoul in ghouls[:2]},
    }
    table.world.documents[table.scene]["flags"] = {"turn-undead": {"ledger": ledger}}
    change = {
        "kind": "flight",
        "uuid": table.actor_uuid(ghouls[0]),
        "token": id_of(ghouls[0]),
        "name": "Ghoul",
        "key": key,
    }
    stored = {
        "version": 1,
        "id": attempt,
        "state": "applied",
        "scene": scene,
        "changes": [change | {"before": None, "after": flight}],
    }
    content = '<button type="button" data-turn-undead="undo">Undo</button>'
    table.world.add(
        "ChatMessage", {"author": "gm", "content": content, "flags": {"turn-undead": {"attempt": stored}}}
    )

    gm = table.join()
    gm.click_turn(cleric)
    expect(gm.dialog.locator("li")).to_contain_text(["Ghoul (7)", "Ghoul (8)"])
    assert (gm.boxes.count(), gm.stats(gm.dialog)["DC"]) == (2, "17")
    gm.press("Close Window")
    gm.press("Undo")
    until(lambda: table.states(ghouls) == ["", "turned", ""])
    gm.advance(600)
    until(lambda: table.states(ghouls) == ["", "", ""])
