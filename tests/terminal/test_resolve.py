import json

import pytest

from standin import actors
from standin.actors import dnd5e_cleric, dnd5e_monster
from tests.shared import ROOT
from tests.terminal.test_odds import rows

GADRIEL = (ROOT / "examples/gadriel.toml").read_text()
CLERIC = "[cleric]\nlevel = 3\ndc = 13\n"
GHOUL = "[[undead]]\nname = 'Ghoul'\nhit_dice = 2\n"


def outcomes(report):
    return [creature["outcome"] for creature in report["creatures"]]


@pytest.mark.parametrize(
    "saved",
    [
        GADRIEL,
        "\ufeff" + GADRIEL.replace("\n", "\r\n"),
        GADRIEL.replace('rules = "save"', 'Rules = " SAVE "')
        .replace("hit_dice", "Hit-Dice")
        .replace("[cleric]", "[Cleric]"),
        GADRIEL.replace("level = 3", 'level = "3"').replace(
            "save_modifier = 0", 'save_modifier = "+0"'
        ),
        GADRIEL.replace("\n", "\r").replace(" ", "\N{NO-BREAK SPACE}"),
    ],
    ids=["clean", "windows", "letter case", "quoted numbers", "pasted"],
)
def test_gadriel(terminal, saved):
    report = terminal.json("resolve", terminal.file(saved))
    assert (report["dc"], report["pool"], report["unspent"]) == (13, 17, 1)
    assert [creature["name"] for creature in report["creatures"]] == [
        f"Ghoul {n}" for n in range(1, 11)
    ]
    assert (
        outcomes(report) == ["turned"] * 5 + ["destroyed"] + ["resisted"] * 2 + ["untargeted"] * 2
    )
    assert [creature["minutes"] for creature in report["creatures"]] == [21, 18, 6, 36, 25] + [
        None
    ] * 5


def test_rolls_go_to_targets_in_file_order_and_leftovers_are_reported(terminal):
    wight = "[[undead]]\nhit_dice = 3\nsave_modifier = '1 - 1d4'\n"
    path = terminal.file(
        f"{CLERIC}{wight}{GHOUL}[rolls]\npool = 6\nsaves = [6, 20, 9]\nbonuses = [4]\nturning = 7"
    )
    report = terminal.json("resolve", path)
    assert outcomes(report) == ["destroyed", "resisted"]
    assert report["unused_rolls"] == {"saves": [9], "turning": [7]}
    assert "Not used: rolls.saves [9]" in terminal.text("resolve", path)


def test_a_seed_replays_the_dice(terminal):
    path = terminal.file(f"{CLERIC}{GHOUL}count = 10")
    first, again, other = (terminal.json("resolve", path, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_file_says_who_flees_has_resisted_or_is_a_target(terminal):
    group = "".join(
        f"[[undead]]\nname = '{name}'\nhit_dice = 1\n{key}\n"
        for name, key in zip(
            "ABCD", ["fleeing = true", "resisted = true", "undead = false", ""], strict=True
        )
    )
    rolls = "[rolls]\nsaves = [1]"
    assert outcomes(terminal.json("resolve", terminal.file(CLERIC + group + rolls))) == [
        "untargeted",
        "ineligible",
        "ineligible",
        "destroyed",
    ]
    named = terminal.file("targets = ['a']\n" + CLERIC + group + rolls)
    assert outcomes(terminal.json("resolve", named)) == [
        "destroyed",
        "ineligible",
        "ineligible",
        "untargeted",
    ]


@pytest.mark.parametrize(
    ("key", "outcome"), [("", "turned"), ("spend_legendary = true", "resisted")]
)
def test_actors_are_read_from_beside_the_file_and_keys_override_them(terminal, key, outcome):
    terminal.file(json.dumps(dnd5e_cleric(level=1)).encode("utf-16"), "cleric.json")
    terminal.file(
        json.dumps(dnd5e_monster("Lich", "18d8", wisdom=14, legendary=3)).encode("utf-8-sig"),
        "lich.json",
    )
    text = f"[cleric]\nactor = 'cleric.json'\nlevel = 3\n[[undead]]\nactor = 'lich.json'\n{key}\n"
    text += "[rolls]\npool = 18\nsaves = [10]"
    report = terminal.json("resolve", terminal.file(text))
    assert (report["dc"], report["creatures"][0]["save"], outcomes(report)) == (13, 12, [outcome])
    assert report["creatures"][0]["traits"] == (["legendary_resistance"] if key else [])


def test_the_classic_chart(terminal):
    report = terminal.json("resolve", ROOT / "examples/crypt.toml")
    assert outcomes(report) == ["destroyed"] * 2 + ["turned"] * 2 + ["untargeted", "unaffected"]
    assert (report["dc"], report["pool"], report["unspent"]) == (None, 7, 1)


def creature(**keys):
    return "[[undead]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def column(report, key):
    return [each[key] for each in report["creatures"]]


def test_fifth_edition_2014(terminal):
    group = (
        creature(challenge="½")
        + creature(challenge=1)
        + creature(challenge=0.25, distance=35)
        + creature(challenge=0)
    )
    text = f"rules = '5e-2014'\nmodifier = -2\n[cleric]\nlevel = 5\ndc = 14\n{group}"
    text += "[rolls]\nsaves = [11, 11, 12]"
    report = terminal.json("resolve", terminal.file(text))
    assert (report["dc"], outcomes(report)) == (
        12,
        ["destroyed", "turned", "ineligible", "resisted"],
    )
    assert column(report, "minutes") == [None, 1, None, None]


def test_fifth_edition_2024(terminal):
    group = "".join(
        creature(hit_points=13, radiant=each) for each in ("Vulnerable", "resistant", "immune")
    )
    cleric = "[cleric]\nlevel = 5\nproficiency = 3\nwisdom_modifier = 3\n"
    report = terminal.json(
        "resolve",
        terminal.file(f"rules = '5e-2024'\n{cleric}{group}[rolls]\nsaves = [1, 2, 3]\ndamage = 11"),
    )
    assert (outcomes(report), column(report, "damage")) == (
        ["destroyed", "turned", "turned"],
        [22, 5, 0],
    )


def test_basic_fantasy(terminal):
    group = creature(name="Zombie", hit_dice=2, count=2) + creature(name="Wight", hit_dice=3)
    path = terminal.file(
        f"rules = 'basic-fantasy'\n[cleric]\nlevel = 2\n{group}"
        "[rolls]\nturning = 15\npool = 7\nturns = 5"
    )
    assert column(terminal.json("resolve", path), "minutes") == [50, 50, None]
    assert "cannot try again for 10 minutes" in terminal.text("resolve", path)


def test_shadowdark(terminal):
    group = creature(hit_dice=2, save_modifier=-1, count=3)
    priest = "[cleric]\nlevel = 2\nwisdom_modifier = 2\n"
    text = f"rules = 'shadowdark'\n{priest}{group}[rolls]\nturning = 14\nsaves = [7, 8, 17]"
    report = terminal.json("resolve", terminal.file(text))
    assert outcomes(report) == ["destroyed", "turned", "resisted"]
    assert (column(report, "rounds"), column(report, "minutes")) == ([None, 5, None], [None] * 3)


@pytest.mark.parametrize("command", ["resolve", "odds"])
def test_names_stay_text(terminal, command):
    path = terminal.file(
        CLERIC
        + 'name = "[red]\\u001b[2J"\n[[undead]]\nname = "[bold]a[/x]\\u001b[2J"\nhit_dice = 1'
    )
    printed = terminal.text(command, path)
    assert "[bold]a[/x]" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLERIC + GHOUL + "hitdice = 2",
            "undead[1].hitdice: unknown key; the keys here are actor, advantage",
        ),
        (CLERIC + "wisdom = 2\n" + GHOUL, "cleric.wisdom: unknown key"),
        ("seed = 1\n" + CLERIC + GHOUL, "seed: unknown key; the keys here are cleric"),
        (CLERIC + GHOUL + "Name = 'Twice'", "given twice"),
        ("rules = 'ad&d'\n" + CLERIC + GHOUL, "rules: use one of save, potency, adnd-2e"),
        (CLERIC + GHOUL.replace("[[undead]]", "[undead]"), "double brackets"),
        (GHOUL, "give one [cleric] section"),
        (
            CLERIC.replace("3\n", "101\n", 1) + GHOUL,
            "cleric.level: Input should be less than or equal to 100",
        ),
        (CLERIC.replace("3\n", "true\n", 1) + GHOUL, "cleric.level: use a whole number"),
        ("[cleric]\ndc = 13\n" + GHOUL, "cleric.level"),
        (
            "[cleric]\nlevel = 3\nproficiency = 2\n" + GHOUL,
            "need dc, or proficiency and wisdom_modifier",
        ),
        (CLERIC + "holy_symbol = false\n" + GHOUL, "cleric.holy_symbol"),
        (CLERIC + "[[undead]]\nname = 'Ghoul'", "undead[1].hit_dice: Ghoul needs hit dice"),
        (CLERIC + GHOUL.replace("2", "'7-9'"), "undead[1].hit_dice: use hit dice such as"),
        (CLERIC + GHOUL + "save_modifier = 1.5", "undead[1].save_modifier: use a whole number"),
        (CLERIC + (GHOUL + "count = 1001\n") * 2, "the limit is 2000 creatures"),
        (CLERIC + GHOUL + "actor = 'gone.json'", "undead[1].actor"),
        (CLERIC + GHOUL + "[rolls]\npool = 37", "rolls.pool: 6d6 cannot show 37; use 6 to 36"),
        (CLERIC + GHOUL + "[rolls]\nsaves = [0]", "rolls.saves: 1d20 cannot show 0"),
        (
            CLERIC + GHOUL + "[rolls]\nsaves = [20]\nminutes = [5]",
            "rolls.minutes: 6d6 cannot show 5",
        ),
        ("targets = ['Wight']\n" + CLERIC + GHOUL, '"Wight" must name exactly one creature'),
        (
            "targets = ['Ghoul']\n" + CLERIC + GHOUL + "resisted = true",
            "Ghoul cannot be targeted: resisted before",
        ),
        (
            "targets = ['Ghoul']\n" + CLERIC + GHOUL.replace("2", "7") + "[rolls]\npool = 6",
            "they cost 7 HD, but the pool is 6",
        ),
        ("a" + ".a" * 40_000 + " = 1", "40 dotted parts"),
        (
            "rules = '5e-2014'\n" + CLERIC.replace("3\n", "5\n", 1) + GHOUL,
            "undead[1].challenge: Ghoul needs a challenge rating",
        ),
        (
            "rules = '5e-2024'\n" + CLERIC.replace("3\n", "1\n", 1) + GHOUL,
            "turns undead from level 2",
        ),
        (
            CLERIC + GHOUL + "count = 0",
            "undead[1].count: Input should be greater than or equal to 1",
        ),
        (CLERIC + GHOUL + "distance = -1", "undead[1].distance"),
        (CLERIC + GHOUL + "[rolls]\nturning = 21", "rolls.turning: 1d20 cannot show 21"),
        (
            CLERIC + GHOUL + "[rolls]\nsave = 1",
            "rolls.save: unknown key; the keys here are bonuses",
        ),
        ("undead = []\n" + CLERIC, "undead: List should have at least 1 item"),
        (CLERIC, "double brackets"),
        ("rolls = 3\n" + CLERIC + GHOUL, "rolls: Input should be a valid dictionary"),
        ("cleric = 3\n" + GHOUL, "give one [cleric] section"),
        ("Rules = 'bx'\nrules = 'bx'\n" + CLERIC + GHOUL, "toml: a key is given twice"),
        (
            "targets = ['Ghoul']\n" + CLERIC + GHOUL * 2 + GHOUL.replace("Ghoul", "Zombie"),
            '"Ghoul" must name exactly one creature',
        ),
        (
            "targets = ['Wight']\n" + CLERIC + GHOUL + "count = 2",
            'exactly one creature, such as "Ghoul 1"',
        ),
        (
            "rules = '5e-2014'\ntargets = ['Ghoul']\n" + CLERIC + GHOUL,
            "targets: the 5e-2014 rules give no choice of targets",
        ),
        (
            "rules = '5e-2014'\n" + CLERIC + "evil = true\n" + GHOUL,
            "cleric.power: the 5e-2014 rules have only turn, unholy",
        ),
        ("[cleric", "cannot be read as an encounter file"),
        (GADRIEL.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_names_the_file_the_field_and_what_is_allowed(terminal, text, message):
    printed = terminal.refusal("resolve", terminal.file(text))
    assert "encounter.toml" in printed
    assert message in printed


@pytest.mark.parametrize(("named", "outcome"), [("", "commanded"), ('power = "turn"', "destroyed")])
def test_an_evil_priest_rebukes_unless_the_file_names_another_power(terminal, named, outcome):
    terminal.file(json.dumps(actors.d35e_cleric(alignment="Chaotic Evil")), "priest.json")
    cleric = f'[cleric]\nactor = "priest.json"\n{named}\n'
    file = terminal.file(f'rules = "d20"\n{cleric}[[undead]]\nhit_dice = 1\n')
    assert terminal.json("resolve", file)["creatures"][0]["outcome"] == outcome


def test_odds_that_would_take_too_long_are_refused_by_name(terminal):
    dice = 'roll = "20d100"\naffects = "20d100"\neach_column = true\n'
    grid = 'grid = "level 1 2+\\n1+ D* 90"\n[marks."D*"]\nextra = "20d100"\n'
    terminal.file(f'name = "Huge"\n{dice}{grid}', "huge.toml")
    horde = "[[undead]]\nhit_dice = 1\ncount = 500\n"
    file = terminal.file(f'rules = "huge.toml"\n[cleric]\nlevel = 1\n{horde}')
    assert "the limit of 8,000,000 steps" in terminal.refusal("odds", file)


def test_the_report_has_every_key_of_the_manual(terminal):
    group = creature(name="Zombie", hit_dice=2) + creature(name="Wolf", undead=False)
    text = f"rules = 'osric'\nmodifier = 1\n[cleric]\nlevel = 1\n{group}"
    text += "[rolls]\nturning = 19\npools = [5]\nduration = 8"
    blank = dict.fromkeys(["minutes", "rounds", "damage", "hit_dice", "column", "save", "needed"])
    zombie = {"rounds": 8, "hit_dice": 2, "column": "zombie", "needed": 13}
    assert terminal.json("resolve", terminal.file(text)) == {
        **dict.fromkeys(["dc", "pool", "unspent", "damage"]),
        "rules": "osric",
        "power": "turn",
        "cleric": "The cleric",
        "turning": 19,
        "total": 20,
        "pools": [5],
        "extras": [],
        "creatures": [
            blank | {"name": "Zombie", "outcome": "turned", "reason": None, "traits": []} | zombie,
            blank | {"name": "Wolf", "outcome": "ineligible", "reason": "living", "traits": []},
        ],
        "unused_rolls": {},
        "notes": [],
    }


def test_the_table_has_only_the_columns_that_are_used_and_names_the_traits_of_targets(terminal):
    terminal.file(json.dumps(dnd5e_monster("Wight", traits=["turn-resistance"])), "wight.json")
    group = creature(actor="wight.json", count=2) + creature(name="Z", resisted=True, hit_dice=1)
    rolls = "[rolls]\npool = 3\nsaves = [5]\nminutes = [7]"
    text = CLERIC.replace("3\n", "1\n", 1) + group + rolls
    assert rows(terminal.text("resolve", terminal.file(text))) == [
        ["The cleric turns undead: DC 13, pool 3 HD, 1 unspent"],
        ["Creature", "HD", "Save", "Result"],
        ["Wight 1", "2", "5", "turned", "flees for 7 minutes, turn resistance"],
        ["Wight 2", "2", "untargeted"],
        ["Z", "1", "ineligible", "resisted before"],
    ]


@pytest.mark.parametrize(
    ("rules", "power", "turning", "remark"),
    [
        ("dolmenwood", "turn", 3, "for 1 round"),
        ("d20", "rebuke", 10, "for 10 rounds"),
        ("osric", "turn", 20, "flees for 3 rounds"),
        ("becmi", "turn", 12, "flees for 5 minutes"),
    ],
)
def test_only_a_flight_is_called_one(terminal, rules, power, turning, remark):
    cleric = f"[cleric]\nlevel = 3\ncharisma_modifier = 0\npower = '{power}'\n"
    zombie = creature(name="Zombie", hit_dice=2)
    text = f"rules = '{rules}'\n{cleric}{zombie}[rolls]\nturning = {turning}\nduration = 3"
    assert rows(terminal.text("resolve", terminal.file(text)))[2][-1] == remark


def test_named_targets_may_cost_the_whole_pool_and_a_rolled_pool_buys_what_it_can(terminal):
    def played(rules, hit_dice, rolls):
        group = GHOUL.replace("2", hit_dice)
        text = f"rules = '{rules}'\ntargets = ['Ghoul']\n{CLERIC}{group}[rolls]\n{rolls}"
        return outcomes(terminal.json("resolve", terminal.file(text)))

    assert played("save", "6", "pool = 6\nsaves = [20]") == ["resisted"]
    assert played("save", "37", "") == ["untargeted"]
    assert played("bx", "3", "pool = 2\nturning = 12") == ["turned"]


def test_in_a_file_creatures_stand_next_to_the_cleric_unless_it_says_otherwise(terminal):
    group = "".join(
        creature(hit_dice=4, **each) for each in ({"distance": 0.5}, {}, {"distance": 0})
    )
    cleric = "[cleric]\nlevel = 4\ncharisma_modifier = 0\n"
    text = f"rules = 'd20'\n{cleric}{group}[rolls]\nturning = 10\npool = 2"
    report = terminal.json("resolve", terminal.file(text))
    assert outcomes(report) == ["untargeted", "turned", "untargeted"]


def test_a_file_may_have_2000_creatures(terminal):
    file = terminal.file(f"rules = 'potency'\n{CLERIC}{GHOUL}count = 2000")
    assert outcomes(terminal.json("resolve", file)) == ["turned"] * 2000
    one_more = terminal.file(f"{CLERIC}{GHOUL}count = 2000\n{GHOUL}")
    assert "the limit is 2000 creatures in all" in terminal.refusal("resolve", one_more)


def test_only_the_first_ten_mistakes_are_listed(terminal):
    keys = "".join(f"key{n} = 1\n" for n in range(11))
    printed = terminal.refusal("resolve", terminal.file(keys + CLERIC + GHOUL))
    assert printed.count("unknown key") == 10


def test_a_cleric_at_0_hit_points_is_refused(terminal):
    fallen = dnd5e_cleric()
    fallen["system"]["attributes"]["hp"]["value"] = 0
    terminal.file(json.dumps(fallen), "cleric.json")
    file = terminal.file(f"[cleric]\nactor = 'cleric.json'\n{GHOUL}")
    assert "cleric.actor: Gadriel is at 0 hit points" in terminal.refusal("resolve", file)


@pytest.mark.parametrize(
    ("rules", "outcome"), [("5e-2024", "resisted"), ("shadowdark", "destroyed")]
)
def test_legendary_resistance_is_spent_only_where_the_rules_have_it(terminal, rules, outcome):
    text = f"rules = '{rules}'\n{CLERIC}wisdom_modifier = 0\n{GHOUL}spend_legendary = true\n"
    report = terminal.json("resolve", terminal.file(f"{text}[rolls]\nturning = 15\nsaves = [1]"))
    assert outcomes(report) == [outcome]


@pytest.mark.parametrize(
    ("key", "allowed", "beyond"),
    [
        ("hit_points", 1_000_000, 1_000_001),
        ("speed", 1000, 1001),
        ("turned_by", 1000, 1001),
        ("bolstered", 0, -1),
        ("bolstered", 1000, 1001),
        ("name", "x" * 200, "x" * 201),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_value_is_taken_up_to_its_limit(terminal, key, allowed, beyond):
    def file_with(value):
        return terminal.file(CLERIC + creature(hit_dice=1, **{key: value}))

    assert len(terminal.json("resolve", file_with(allowed))["creatures"]) == 1
    assert f"undead[1].{key}: " in terminal.refusal("resolve", file_with(beyond))


@pytest.mark.parametrize(("commanding", "outcome"), [("", "commanded"), (1, "rebuked")])
def test_a_cleric_commands_nobody_unless_the_file_says_so(terminal, commanding, outcome):
    cleric = "[cleric]\nlevel = 1\ndc = 13\npower = 'Rebuke'\n"
    cleric += f"commanding = {commanding}\n" if commanding else ""
    file = terminal.file(f"{cleric}{GHOUL}[rolls]\nsaves = [1]")
    assert outcomes(terminal.json("resolve", file)) == [outcome]
