"""A GM teaches a game system by pointing. The sheets are our own, laid out as real ones are."""

import pytest

from standin.actors import item
from standin.table import id_of
from tests.foundry.game import Game, inputs_of
from tests.texts import TEXTS
from turn_undead.foundry.protocol.requests import World
from turn_undead.foundry.tools.set_up import describe
from turn_undead.systems.export import sheet_of
from turn_undead.systems.generic import taught_system
from turn_undead.systems.guesses import candidates, looks_like_a_cleric, speed_unit
from turn_undead.systems.lesson import Lesson, Telltale
from turn_undead.systems.system import Turners


def actor(name, *items, **system):
    return {"name": name, "type": "npc", "system": system, "items": list(items)}


def with_an_ability():
    """Undead have an item for it, characters have a hit die, and speeds are for exploring."""

    def person(name, calling):
        hp = {"hd": "1d6", "value": 12, "max": 12}
        details = {"class": calling, "level": 4, "xp": 9000}
        return actor(name, hp=hp, details=details, movement={"base": 120, "value": ""})

    def monster(name, *items, base=90, other=""):
        hp = {"hd": "2d8", "value": 8, "max": 9}
        return actor(name, *items, hp=hp, ac=3, movement={"base": base, "value": other})

    undead = item("ability", "Undead")
    return [
        person("Orsola", "Cleric"),
        person("Brand", "Fighter"),
        monster("Gnasher", undead),
        monster("Flitter", undead, base=30, other="Fly 150' (50')"),
        monster("Boar", item("ability", "Turn Undead"), other="Swim 240'"),
    ]


def with_a_rate():
    """Nothing marks the undead, and speeds are rates."""

    def person(name, calling):
        own = {"class": calling, "level": {"value": 4}}
        return actor(name, hp={"value": 12, "max": 12}, moveRate={"value": 12}, **own)

    def monster(name, rate):
        return actor(name, hp={"value": 8, "max": 9}, moveRate={"value": rate}, hd="2", cl=5)

    return [
        person("Orsola", "Dwarf Cleric"),
        person("Brand", "Fighter"),
        monster("Ghoul", "9"),
        monster("Wraith", "9 (fly 15)"),
        monster("Boar", "15 (swim 24)"),
    ]


def with_a_type():
    """A field says undead, another gives the level of turning, and speeds are in feet."""

    def anyone(name, speed=30, fly=0, **more):
        own = {"hp": {"value": 8, "max": 9}, "level": 2, "speed": speed, "movement": {"fly": fly}}
        return actor(name, **own | more)

    return [
        anyone("Orsola", level=6, ta=4),
        anyone("Brand", level=6, ta=0),
        anyone("Gnasher", monsterType="undead"),
        anyone("Flitter", 10, 50, monsterType="undead"),
        anyone("Boar", 50, monsterType="animal"),
    ]


class Classroom(Game):
    def __init__(self, sheets):
        super().__init__(system="lanterns-and-lichyards")
        self.configure(rule_set="bx")
        self.priest, self.fighter = (self.cleric(each) for each in sheets[:2])
        self.walker, self.flier, self.boar = (self.row(1, each)[0] for each in sheets[2:])

    def open(self, *selected):
        return self.send("teach", tokens=list(map(id_of, selected)))


def picked(play):
    """By field, the label of its choice."""
    return {
        each["name"]: choice["label"]
        for each in inputs_of(play.form)
        for choice in each.get("choices", [])
        if choice["value"] == each["value"]
    }


def made_of(play):
    return {
        section["title"]: [" · ".join([row["label"], *row["details"]]) for row in section["rows"]]
        for section in play.form["sections"]
    }


@pytest.fixture
def room():
    return Classroom(with_an_ability())


@pytest.mark.parametrize("sheets", [with_an_ability(), with_a_rate(), with_a_type()])
def test_the_best_guesses_are_enough_to_play(sheets):
    room = Classroom(sheets)
    play = room.open()
    assert made_of(play) == {
        "Can turn": ["Orsola · turns at level 4"],
        "Undead": [
            f"{sheets[2]['name']} · 2 HD · 30 feet a round · 8 hit points",
            f"{sheets[3]['name']} · 2 HD · 50 feet a round · 8 hit points",
        ],
        "Neither undead nor able to turn": ["Brand", "Boar"],
    }
    assert play.form["live"]
    assert "speed_unit" in picked(play)
    assert play.choose("save").answer == {"done": True, "message": TEXTS["Done"]["taught"]}
    assert "has no cleric levels" in room.click(room.fighter).message
    asked = room.click(room.priest, 12, 12)
    if asked.question:
        asked.reply("always")
    assert all(room.states([room.walker, room.flier]))
    assert room.states([room.boar]) == [""]
    assert not any("could not be read" in card.title for card in room.cards())


def test_the_selected_tokens_are_the_examples(room):
    shown = picked(room.open(room.flier, room.fighter))
    assert (shown["a_cleric"], shown["an_undead"]) == ("Brand", "Flitter")
    assert shown["cleric"] == "“Fighter” (details.class)"
    shown = picked(room.open(room.flier))
    assert (shown["a_cleric"], shown["an_undead"]) == ("Orsola", "Flitter")


def test_another_example_brings_its_own_guesses_and_leaves_the_others(room):
    play = room.open(room.fighter).choose("hit_dice", hit_dice="system.ac")
    shown = picked(play.choose("a_cleric", a_cleric=id_of(room.priest)))
    assert (shown["cleric"], shown["hit_dice"]) == ("“Cleric” (details.class)", "3 (ac)")


def test_other_classes_can_turn_too(room):
    play = room.open().choose("other_classes", other_classes="Bladedancer, fighter")
    assert made_of(play)["Can turn"] == ["Orsola · turns at level 4", "Brand · turns at level 4"]


def test_a_column_can_be_pointed_at_and_makes_nothing_living_turnable():
    room = Classroom(with_a_rate())
    room.open().choose("save", column="system.cl")
    shown = made_of(room.open())
    assert shown["Undead"][0].endswith("turned as 5")
    assert shown["Neither undead nor able to turn"] == ["Brand", "Boar"]


def test_a_name_that_the_sheets_type_contradicts_is_in_doubt():
    sheets = with_a_type()
    sheets[4]["name"] = "Ghoul"
    sections = Classroom(sheets).open().form["sections"]
    rows = [row for each in sections for row in each["rows"] if "buttons" in row]
    assert [(row["label"], len(row["buttons"])) for row in rows] == [("Ghoul", 2)]
    assert sections[2]["title"] == "May be undead"


def test_a_word_in_a_description_is_not_taken_for_a_type():
    sheets = with_a_rate()
    sheets[2]["system"]["biography"] = "Undead"
    assert picked(Classroom(sheets).open())["undead"].startswith("Go by its name")


@pytest.mark.parametrize(
    ("speeds", "unit"),
    [
        ([30, 30, 60], "feet"),
        ([40, 60, 80], "feet"),
        ([60, 60, 120], "exploring"),
        ([6, 6, 12], "rate"),
        ([12, 14, "9 (fly 24)"], "rate"),
        ([4, 6, 6], "squares"),
        (["", 0], "feet"),
        ([8], "squares"),
        ([8, 10], "rate"),
        ([19], "rate"),
        ([20], "feet"),
        ([30], "feet"),
        ([61], "exploring"),
    ],
)
def test_the_unit_of_speed_is_guessed_from_the_whole_scene(speeds, unit):
    sheets = [{"plain_values": {"system.speed": speed}} for speed in speeds]
    assert speed_unit("system.speed", sheets) == unit


def sheet_with(values, *items):
    plain_values = {f"system.{path}": value for path, value in values.items()}
    return {
        "plain_values": plain_values,
        "items": [{"type": kind, "name": name} for kind, name in items],
    }


def test_candidates_come_with_the_likeliest_first_and_leave_out_what_cannot_be_meant():
    def offered(fact, sheet):
        return [(each.shown, each.is_likely) for each in candidates(fact, sheet)]

    values = {"big": True, "age": 90, "motto": "x" * 41, "isUndead": True, "undeadFoe": "elves"}
    monster = sheet_with(values, ("feat", "Bite"), ("feat", "Undead (lesser)"))
    assert offered("undead", monster) == [
        ("true", True),
        ("Undead", True),
        ("true", False),
        ("elves", False),
        ("Bite", False),
    ]
    assert candidates("undead", monster)[0].choice.path == "system.isUndead"
    items = [("gear", "Rope"), ("feat", "Turn Undead"), ("Class", "Thief")]
    assert offered("cleric", sheet_with({"class": "Cleric"}, *items)) == [
        ("Cleric", True),
        ("Thief", True),
        ("Turn Undead", True),
        ("Rope", False),
    ]
    marked = sheet_with({"mood": "grim", "istUntot": "no", "is.untot": True}, ("feat", "Undead"))
    assert offered("undead", marked)[:3] == [("true", True), ("Undead", True), ("grim", False)]
    assert offered("cleric", sheet_with({"class": "Thief"}, ("class", "Cleric")))[0][0] == "Cleric"
    fliers = sheet_with({"fly": 9, "mood": "grim", "tall": True})
    assert offered("flying", fliers) == [("9", True), ("grim", False)]
    assert offered("hit_points", sheet_with({"mood": "grim", "hp": 9})) == [("9", True)]


@pytest.mark.parametrize(
    ("sheet", "is_one"),
    [
        (sheet_with({"ta": 3}), True),
        (sheet_with({"level": 3}, ("feat", "Turn Undead")), True),
        (sheet_with({"level": 3, "class": "Thief"}), False),
    ],
)
def test_who_looks_like_a_cleric(sheet, is_one):
    assert looks_like_a_cleric(sheet) == is_one


@pytest.mark.parametrize(
    ("lesson", "turners"),
    [
        (Lesson(level="ta"), Turners(level_path="system.ta")),
        (Lesson(level="level"), Turners()),
        (
            Lesson(cleric=Telltale(word="Cleric", path="class")),
            Turners("system.class", ("cleric",)),
        ),
        (
            Lesson(cleric=Telltale(word="Priest", item_type="class")),
            Turners(items={"class": ("priest",)}),
        ),
    ],
)
def test_the_skull_is_shown_to_those_whom_the_lesson_names(lesson, turners):
    assert taught_system(lesson).turners == turners


@pytest.mark.parametrize(
    ("telltale", "value", "names", "shows"),
    [
        (Telltale(word="true", path="undead"), True, [], True),
        (Telltale(word="undead", path="tags"), ["large", "undead"], [], True),
        (Telltale(word="undead", path="tags"), "not undead", [], False),
        (Telltale(word="Priest", item_type="class"), None, ["Priest (3)"], True),
        (Telltale(word="Priest", item_type="class"), "Priest", ["Thief"], False),
    ],
)
def test_a_telltale_is_a_tick_a_word_or_an_item(telltale, value, names, shows):
    assert telltale.shows_in(value, [{"name": name} for name in names]) == shows


def test_a_character_of_another_class_has_its_level_for_hit_dice_and_an_undead_has_its_own():
    lesson = Lesson(cleric=Telltale(word="Cleric", path="class"), level="level", hit_dice="hd")
    values = {"level": 5, "hit_dice": "2d8", "cleric": "Thief"}
    sheets = [{"name": name, "values": values} for name in ("Brand", "Ghoul")]
    assert [taught_system(lesson).read(each, {}).hit_dice.number for each in sheets] == [5, 2]


def test_what_was_saved_is_what_the_form_opens_with(room):
    saved = room.open().choose("speed", speed="")
    saved.choose("save")
    assert picked(room.open()) == picked(saved)
    assert room.world.settings["turn-undead.hit_dice_path"] == "system.hp.hd"


def test_paths_that_were_typed_in_the_settings_are_kept_and_the_rest_is_guessed(room):
    room.configure(hit_dice_path="ac", level_path="system.details.lvl")
    play = room.open()
    assert [picked(play)[fact] for fact in ("hit_dice", "speed")] == [
        "3 (ac)",
        "90 (movement.base)",
    ]
    assert ["system.details.lvl" in problem for problem in play.form["problems"]] == [True]


def test_a_refused_save_loses_nothing_that_was_picked(room):
    room.world.refuse = lambda write: write.get("key") == "turn-undead.lesson"
    play = room.open().choose("save", hit_dice="system.ac")
    assert ("did not save" in play.form["problems"][0], picked(play)["hit_dice"]) == (
        True,
        "3 (ac)",
    )


def test_a_damaged_lesson_leaves_the_three_paths(room):
    room.configure(lesson='{"speed_unit": 7', level_path="details.level", hit_dice_path="hp.hd")
    assert made_of(room.open())["Undead"][0] == "Gnasher · 2 HD · speed not read"


@pytest.mark.parametrize("setting", ["level_path", "hit_dice_path", "hit_points_path"])
def test_a_path_that_leads_nowhere_is_named_to_the_gm_when_a_player_clicks(room, setting):
    room.open().choose("save")
    room.configure(**{setting: "system.nowhere"})
    room.update(room.actor_uuid(room.priest), {"flags.turn-undead.overrides.holy_symbol": True})
    room.click(room.priest)
    [warning] = [card for card in room.cards() if "could not be read" in card.title]
    assert "system.nowhere" in warning.notes[0]
    assert warning.buttons == ["Teach it this game system"]
    assert not any("nowhere" in card.text for card in room.cards("player"))


def test_a_class_is_named_as_leading_nowhere_only_if_no_sheet_has_it(room):
    assert room.open().form["problems"] == []
    play = room.open().choose("cleric", cleric='{"word": "Cleric", "path": "system.calling"}')
    assert ["system.calling" in problem for problem in play.form["problems"]] == [True]


def test_a_click_in_an_untaught_system_offers_the_gm_the_form(room):
    assert "Teach it this game system" in room.click(room.priest).message
    assert room.gm_card.buttons == ["Teach it this game system"]
    room.click(room.priest)
    assert len(room.cards()) == 2


def test_the_first_question_leads_to_the_form_and_that_to_ones_own_chart(room):
    room.configure(offered="", rule_set="auto")
    play = room.send("welcome").reply("choose", rule_set="own").go_on()
    assert play.form["key"] == "teach"
    assert play.choose("save").go_on().form["key"] == "chart"


def test_the_form_says_why_it_cannot_open(game, room):
    assert "is built in" in game.send("teach").message
    assert "put a cleric and an undead" in Game(system="unheard-of").send("teach").message
    assert "GM" in room.send("teach", by="player").message


def test_a_level_beside_the_class_is_read_and_a_hunter_of_undead_is_only_in_doubt():
    people = [actor("Orsola", level="Cleric 4"), actor("Brand", level="Fighter 5")]
    kinds = {"Rattler": "Medium undead", "Moor": "undead, huge", "Vera": "human (undead hunter)"}
    room = Classroom([*people, *(actor(name, kind=kind, hd=2) for name, kind in kinds.items())])
    read = made_of(room.open(room.priest, room.walker))
    names = {title: [row.split(" · ")[0] for row in rows] for title, rows in read.items()}
    assert read["Can turn"] == ["Orsola · turns at level 4"]
    assert (names["Undead"], names["May be undead"]) == (["Rattler", "Moor"], ["Vera"])


def test_a_level_of_turning_needs_no_class_and_a_speed_is_not_taken_for_flying_too():
    sheets = with_a_type()
    sheets[0]["system"]["class"] = "Cleric"
    walkers = [actor(name, movement={"value": 30}) for name in ("Ghoul", "Wight", "Boar")]
    values = {
        each["name"]: each["value"]
        for each in inputs_of(Classroom(sheets[:2] + walkers).open().form)
    }
    assert [values[fact] for fact in ("level", "cleric", "speed", "flying")] == [
        "system.ta",
        "",
        "system.movement.value",
        "",
    ]


def test_with_no_other_sign_the_examples_are_a_friend_with_a_level_and_a_foe():
    people = [actor("Porter", load=3), actor("Orsola", level=4)]
    room = Classroom([*people, *(actor(name, level=2) for name in ("Gnasher", "Flitter", "Boar"))])
    play = room.open()
    assert (picked(play)["a_cleric"], picked(play)["an_undead"]) == ("Orsola", "Gnasher")
    assert not any(group["folded"] for group in play.form["groups"])


def test_a_saved_lesson_can_be_changed_and_a_pick_that_the_example_lacks_is_still_offered(room):
    room.open().choose("save")
    play = room.open().choose("save", hit_dice="system.hd")
    assert (picked(room.open())["hit_dice"], "next" in play.answer) == ("— (hd)", False)


def test_only_the_first_question_leads_on_to_ones_own_chart(room):
    room.configure(offered="", rule_set="auto")
    asked = room.send("welcome").reply("choose", rule_set="bx")
    assert not asked.answer["done"]
    assert "next" not in asked.go_on().choose("save").answer
    room.configure(rule_set="own")
    assert "next" not in room.open().choose("save").answer
    sent_on = room.send("welcome").answer
    assert (sent_on["done"], sent_on["next"]["kind"]) == (False, "chart")


@pytest.mark.parametrize(("version", "warnings"), [("2.4.3", 1), ("3.0.9", 1), ("3.1", 0), ("", 0)])
def test_a_gm_is_told_once_of_a_game_system_that_is_too_old(version, warnings):
    game = Game(system="D35E", system_version=version)
    for _ in range(2):
        game.send("welcome")
    assert (len(game.cards()), game.cards("player")) == (warnings, [])


@pytest.mark.parametrize(
    ("system", "rules", "can_be_taught", "features"),
    [
        ("unheard-of", "bx", True, 0),
        ("shadowdark", "shadowdark", False, 1),
        ("shadowdark", "no such rules", False, 0),
    ],
)
def test_browsers_are_told_what_can_be_taught_and_what_starts_a_turning(
    system, rules, can_be_taught, features
):
    hint = describe(World(system=system, settings={"rule_set": rules})).hint
    assert (hint.can_be_taught, len(hint.features)) == (can_be_taught, features)


def test_a_thousand_values_of_a_sheet_are_offered_from_six_levels_deep():
    wanted = describe(World(system="unheard-of")).wanted
    assert (wanted.plain_values, wanted.depth) == (1000, 6)


@pytest.mark.parametrize(
    ("lesson", "values", "feet"),
    [
        (Lesson(speed_unit="squares"), {"speed": 6}, 30),
        (Lesson(speed_unit="metres"), {"speed": 9}, 30),
        (Lesson(speed_unit="squares"), {"speed": "9 m"}, 30),
        (Lesson(speed_unit="exploring"), {"speed": "27 m"}, 30),
        (Lesson(flying="other"), {"speed": 30, "flying": 60}, 30),
        (Lesson(flying="fly"), {"speed": 30, "flying": 60}, 60),
    ],
)
def test_a_taught_speed_is_put_into_feet_a_round(lesson, values, feet):
    assert taught_system(lesson).read({"values": values}, {}).speed == feet


@pytest.mark.parametrize(("most", "dead"), [(9, True), (0, False)])
def test_the_maximum_beside_the_hit_points_tells_a_corpse_from_a_blank_sheet(most, dead):
    system = taught_system(Lesson(hit_points="hp.value"))
    sheet = sheet_of(actor("Ghoul", hp={"value": 0, "max": most}), system.wanted)
    assert (system.read(sheet, {}).dead, system.hit_points) == (dead, "system.hp.value")


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("huge, non morto", "non morto"),
        ("Dwarf Cleric 3", "Cleric"),
        ("not undead", "not undead"),
        ("x" * 40, "x" * 40),
        (["x" * 30, "y" * 30], "x" * 30 + ", " + "y" * 8),
    ],
)
def test_a_telltale_is_the_word_that_others_of_the_kind_have_too(written, word):
    assert [each.shown for each in candidates("undead", sheet_with({"kind": written}))] == [word]
