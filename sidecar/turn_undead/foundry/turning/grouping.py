"""Keeping a card short: what is alike stands together, and a shared fact is said once."""

from collections import defaultdict
from collections.abc import Sequence

from turn_undead.foundry.protocol.views import Member, Row, Section
from turn_undead.rules.outcomes import MEANINGS, Outcome
from turn_undead.rules.phrases import Text, say

UNFOLDED_MEMBERS = 4
UNFOLDED_ROWS = 12


def outcome_section(outcome: Outcome, named: Sequence[tuple[str | None, Member]]) -> Section:
    """Members of the same name make one row. None is a name that must not be shown."""
    meaning = MEANINGS[outcome]
    members = [member for _, member in named]
    shared = _take_what_is_shared(members) if len(members) > 1 else []
    alike: dict[object, list[Member]] = defaultdict(list)
    for name, member in named:
        alike[name or (member["token"],)].append(member)
    rows = [_row(str(name), each) for name, each in alike.items()]
    return {
        "name": outcome,
        "style": meaning.style,
        "title": say(f"Outcome.{outcome}"),
        "shared": shared,
        "rows": rows,
        "folded": not meaning.is_visible and len(rows) > UNFOLDED_ROWS,
    }


def as_row(member: Member) -> Row:
    row = Row(token=member["token"], label=member["label"], details=member["details"])
    if "edit" in member:
        row["edit"] = member["edit"]
    return row


def _row(name: str, members: list[Member]) -> Row:
    if len(members) == 1:
        return as_row(members[0])
    return Row(
        token=members[0]["token"],
        label=say("Label.several", name=name, number=len(members)),
        details=_take_what_is_shared(members),
        members=members,
        folded=len(members) > UNFOLDED_MEMBERS,
    )


def _take_what_is_shared(members: Sequence[Member]) -> list[Text]:
    first, *others = members
    shared = [
        each for each in first["details"] if all(each in other["details"] for other in others)
    ]
    for member in members:
        member["details"] = [each for each in member["details"] if each not in shared]
    return shared
