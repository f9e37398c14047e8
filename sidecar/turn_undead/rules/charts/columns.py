"""Which column of a chart a creature is in."""

import re
from collections.abc import Sequence

from turn_undead import words
from turn_undead.rules.charts.grid import MAX_HEADING, Column
from turn_undead.rules.charts.headings import HD, OR, TYPE, in_english, names_and_hit_dice
from turn_undead.rules.facts import Facts
from turn_undead.rules.hit_dice import HitDice
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Placement

_HIT_DICE = re.compile(rf"(?<![^ (])(\d{{1,4}})(\*?)[-+\d ]*(?:{HD}|$)|{HD} ?(\d{{1,4}})")


def can_be_turned(facts: Facts) -> bool | None:
    """One that has been given a column can be turned, unless the GM has said that it lives."""
    sheet_gives_a_column = facts.turned_as and not facts.is_overridden("undead")
    return bool(facts.column or sheet_gives_a_column) or facts.undead


def place(columns: Sequence[Column], facts: Facts) -> Placement | str:
    """By the first step that applies. Otherwise, the fact that the GM must give."""
    if description := facts.column or facts.turned_as:
        stated = _described(columns, description)
        return stated._replace(reason="ruling" if facts.column else "sheet") if stated else "column"
    own_names = (facts.english_name, words.without_numbering(facts.english_name))
    for number, column in enumerate(columns):
        if any(name in own_names for name in column.names):
            return Placement(number, "name")
    return _by_part_of_name_and_hit_dice(columns, facts)


def _by_part_of_name_and_hit_dice(columns: Sequence[Column], facts: Facts) -> Placement | str:
    named = _last_named_in(columns, facts.english_name)
    if facts.hit_dice is None and any(column.hit_dice for column in columns):
        return "hit_dice"
    sized = by_hit_dice(columns, facts.hit_dice) if facts.hit_dice else None
    if named is None:
        return sized or "column"
    if sized and (sized.column is None or sized.column > named):
        return Placement(sized.column, "outgrown")
    return Placement(named, "part_of_name")


def by_hit_dice(columns: Sequence[Column], hit_dice: HitDice) -> Placement | None:
    """None if the chart has no column for them, and they are not past its end."""
    holding = [number for number, column in enumerate(columns) if column.holds(hit_dice.number)]
    if holding:
        # 2* has a column of its own where the chart has one, and otherwise shares that of 2.
        exact = [number for number in holding if columns[number].starred == hit_dice.starred]
        return Placement((exact or holding)[0], "hit_dice")
    limits = [column.most for column in columns if column.fewest is not None]
    is_past_the_end = limits and all(most is not None and hit_dice.number > most for most in limits)
    return Placement(None, "hit_dice") if is_past_the_end else None


def column_called(columns: Sequence[Column], title: str) -> int | None:
    """The column that has this title, or else the last that has a name which the title lists."""
    for number, column in enumerate(columns):
        if words.fold(title) == words.fold(column.name):
            return number
    names = set(map(in_english, names_and_hit_dice(title[:MAX_HEADING])[0]))
    return max((at for at, each in enumerate(columns) if names & set(each.names)), default=None)


def _described(columns: Sequence[Column], description: str) -> Placement | None:
    """None if the description offers a choice, as "type 1 or 3" does, or fits no column."""
    choices = re.split(rf" {OR} (?!more)", description, flags=re.IGNORECASE)
    first, *others = (_one_described(columns, choice) for choice in choices)
    is_plain = first and all(other and other.column == first.column for other in others)
    return first if is_plain else None


def _one_described(columns: Sequence[Column], description: str) -> Placement | None:
    """The column that "wights", "type 9", "7-9" or "a 4 HD undead" stands for."""
    if (number := column_called(columns, description)) is not None:
        return Placement(number, "name")
    english = in_english(description)
    if english.isdecimal() and not any(column.hit_dice for column in columns):
        english = f"type {english}"
    if (named := _last_named_in(columns, english)) is not None:
        return Placement(named, "name")
    # A type's number is never hit dice.
    if found := _HIT_DICE.search(re.sub(TYPE, "", english)):
        dice = int(found[1] or found[3])
        return by_hit_dice(columns, HitDice(max(dice, 1), starred=bool(found[2])))
    return None


def _last_named_in(columns: Sequence[Column], english: str) -> int | None:
    plain = re.sub(r"[^\w']+", " ", english)
    named = [
        number
        for number, column in enumerate(columns)
        if any(_has_word(plain, name) for name in column.names)
    ]
    return max(named, default=None)


def _has_word(text: str, name: str) -> bool:
    """Whether the name stands there as whole words, in the singular or the plural."""
    plurals = (f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies")
    return any(f" {each} " in f" {text} " for each in (name, name.removesuffix("s"), *plurals))


def explain(columns: Sequence[Column], placement: Placement | None) -> list[Text]:
    """For the GM. Where a chart goes by hit dice alone, they say it all."""
    if placement is None or placement.column is None:
        return []
    column = columns[placement.column]
    if placement.reason == "hit_dice" and not column.names:
        return []
    return [say(f"Placed.{placement.reason}", column=title_of(column.name))]


def title_of(name: str) -> Text:
    """The names that the books share are shown in the reader's language."""
    known = words.key_of(name, "classics") or words.key_of(name, "others")
    return say(f"Column.{known}") if known else name
