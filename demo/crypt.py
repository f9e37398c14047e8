"""The crypt, and who is in it."""

from typing import Any

from standin import actors
from standin.table import Table
from standin.world import World

PLAN = """
##################
###.......##.....#
###..............#
###.......##.....#
#######.######.###
##.....z....##.###
##...s.g..#.##...#
..F.C..s.G.......#
##...z.g..#w##...#
##....s.....##.###
######.#######.###
###..............#
##################
""".split()  # noqa: SIM905
"""# is rock, C the cleric and F her friend. The other letters are in UNDEAD."""
DEFIANCE = "The ghast and any ghouls within 30 feet of it have advantage on saves against effects that turn undead."
UNDEAD = {
    "s": actors.dnd5e_monster("Skeleton", "1d8", wisdom=8, hp=6, cr=0.25),
    "z": actors.dnd5e_monster("Zombie", "2d8", wisdom=6, hp=15, cr=0.25),
    "g": actors.dnd5e_monster("Ghoul", "2d8", hp=22, cr=1),
    "G": actors.dnd5e_monster("Ghast", "4d8", hp=36, cr=2)
    | {"items": [actors.feature("Turn Defiance", DEFIANCE)]},
    "w": actors.dnd5e_monster("Wight", "3d8", wisdom=13, hp=45, cr=3),
}


def set_the_table(world: World, rules: str) -> None:
    world.documents, world.settings, world.time = {}, {}, 0
    table = Table(world)
    table.configure(rule_set=rules)
    world.documents[table.scene]["flags"]["demo"] = {"plan": PLAN}
    signs = {(x, y): sign for y, row in enumerate(PLAN) for x, sign in enumerate(row)}
    rock = {place for place, sign in signs.items() if sign == "#"}
    for x, y in signs:
        if x and ((x, y) in rock) != ((x - 1, y) in rock):
            table.wall((x, y), (x, y + 1))
        if y and ((x, y) in rock) != ((x, y - 1) in rock):
            table.wall((x, y), (x + 1, y))

    def place(
        export: dict[str, Any], sign: str, owner: str | None = None, **data: object
    ) -> list[str]:
        actor, art = table.actor(export, owner), {"src": f"demo/art/{export['name'].lower()}.svg"}
        return [table.token(actor, at, texture=art, **data) for at in signs if signs[at] == sign]

    friendly = {"actorLink": True, "disposition": 1}
    tokens = place(actors.dnd5e_cleric(level=5, uses=2), "C", "player", **friendly)
    for sign, export in UNDEAD.items():
        tokens += place(export, sign)
    tokens += place(
        actors.dnd5e_cleric("Fighter", level=0, other_levels=5), "F", "player2", **friendly
    )
    table.combat(*tokens)
