"""The table in the chart form: a paste as it was read, with the GM's corrections."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar, get_args

from turn_undead.foundry.protocol.views import Box, Choice, FieldGroup, FieldRow, Input
from turn_undead.foundry.record.stored import id_for
from turn_undead.rules.charts.block import Role
from turn_undead.rules.charts.cells import lines_in, tidied
from turn_undead.rules.charts.columns import place
from turn_undead.rules.charts.draft import Heading, LevelsRun, read_draft
from turn_undead.rules.charts.grid import examine
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.facts import Facts
from turn_undead.rules.phrases import Text, say

FormValues = Mapping[str, str]
Named = TypeVar("Named", Heading, str)
MAX_LISTED = 6
MAX_LISTED_APART = 30
ROLES: tuple[Role, ...] = get_args(Role)
WAYS_ROUND: tuple[LevelsRun, ...] = get_args(LevelsRun)


class ChartTable:
    """An input is named for what was read into it, so a correction lasts as long as that does."""

    def __init__(self, typed: FormValues) -> None:
        """Raises ChartProblem if the paste holds no table."""
        self._typed = typed
        way_round = next((way for way in WAYS_ROUND if way == typed.get("levels_run")), None)
        self.as_read = read_draft(typed.get("grid", ""), _rulings(typed), way_round)
        self._heads = list(map(self._inputs_above, _identities(self.as_read.headings)))
        self._sides = list(map(self._inputs_beside, _identities(self.as_read.levels)))
        self._cells = [
            [self._cell(cell, side, head) for cell, head in zip(cells, self._heads, strict=True)]
            for cells, side in zip(self.as_read.cells, self._sides, strict=True)
        ]
        self._columns = _ticked(self._heads)
        self._rows = _ticked(self._sides)

        heads = [self._heads[column] for column in self._columns]
        self.draft = self.as_read._replace(
            headings=[Heading(_text(head["names"]), _text(head["hit_dice"])) for head in heads],
            levels=[_text(self._sides[row]["levels"]) for row in self._rows],
            cells=[[_text(self._cells[row][at]) for at in self._columns] for row in self._rows],
        )
        self.grid, self.doubts = examine(self.draft)
        for doubt in self.doubts:
            self._mark(doubt.row, doubt.column, doubt.problem)

    def _input(self, kind: str, identity: object, as_read: str) -> Input:
        name = f"{kind} {id_for(identity)}"
        label = say(f"ChartTable.{kind}")
        return Input(name=name, label=label, value=self._typed.get(name, as_read))

    def _tick(self, identity: object) -> Input:
        return self._input("counts", identity, "true") | {"look": "tick"}

    def _inputs_above(self, identity: tuple[Heading, int]) -> dict[str, Input]:
        heading, _ = identity
        return {
            "names": self._input("names", identity, heading.names),
            "hit_dice": self._input("hit_dice", identity, heading.hit_dice),
            "counts": self._tick(identity),
        }

    def _inputs_beside(self, identity: tuple[str, int]) -> dict[str, Input]:
        levels, _ = identity
        return {"levels": self._input("levels", identity, levels), "counts": self._tick(identity)}

    def _cell(self, as_read: str, side: Mapping[str, Input], head: Mapping[str, Input]) -> Input:
        identity = side["levels"]["name"], head["names"]["name"], as_read
        made = self._input("cell", identity, as_read)
        column = head["names"]["value"] or head["hit_dice"]["value"]
        made["label"] = say("ChartTable.cell", row=side["levels"]["value"], column=column)
        return made

    def _mark(self, row: int | None, column: int | None, problem: ChartProblem) -> None:
        if row is not None and column is not None:
            self._cells[self._rows[row]][self._columns[column]]["doubt"] = problem.phrase
        elif row is not None:
            self._sides[self._rows[row]]["levels"]["doubt"] = problem.phrase
        elif column is not None:
            self._heads[self._columns[column]]["names"]["doubt"] = problem.phrase

    def show(self, undead: Iterable[Facts]) -> tuple[list[list[Box]], list[Text]]:
        """The table with the world's undead under their columns, and lines for what is in none."""
        names: dict[int | str, list[str]] = defaultdict(list)
        for facts in undead:
            placed = place(self.grid.columns, facts)
            if isinstance(placed, str):
                names["unplaced"].append(facts.name)
            elif placed.column is None:
                names["too_strong"].append(facts.name)
            else:
                names[self._columns[placed.column]].append(facts.name)

        def above(kind: str) -> list[Box]:
            title = Box(words=[say(f"ChartTable.{kind}")])
            return [title, *(Box(inputs=[head[kind]]) for head in self._heads)]

        rows = [
            [Box(inputs=[side["counts"], side["levels"]]), *(Box(inputs=[each]) for each in cells)]
            for side, cells in zip(self._sides, self._cells, strict=True)
        ]
        below = [Box(words=_some_of(names[at], MAX_LISTED)) for at in range(len(self._heads))]
        footer = [Box(words=[say("ChartTable.undead")]), *below]
        apart: list[Text] = [
            say(f"ChartTable.{kind}", names=_some_of(names[kind], MAX_LISTED_APART))
            for kind in ("unplaced", "too_strong")
            if names[kind]
        ]
        apart += [say("Note.passed_over_line", line=each) for each in self.as_read.remarks]
        return [above("counts"), above("names"), above("hit_dice"), *rows, footer], apart


def line_groups(typed: FormValues, table: ChartTable | None) -> list[FieldGroup]:
    """What was made of each line of the paste. Those passed over are in view, if they are few."""
    # With no table, the GM may have passed over the only rows, and must be able to take that back.
    lines = table.as_read.lines if table else list(_rulings(typed).items())
    unread: list[FieldRow] = []
    read: list[FieldRow] = []
    for text, role in dict(lines).items():
        name = _line_name(text)
        ruled = typed.get(name, "")
        # The role that the reader gave is no ruling, so it has no value.
        choices = [
            Choice(value=each if ruled or each != role else "", label=say(f"ChartRole.{each}"))
            for each in ROLES
        ]
        choice = Input(name=name, label=text, value=ruled, choices=choices)
        (unread if role == "passed_over" else read).append(FieldRow(label=text, inputs=[choice]))
    many = len(unread) > MAX_LISTED
    return [
        FieldGroup(title=say("Section.lines_passed_over"), headings=[], rows=unread, folded=many),
        FieldGroup(title=say("Section.lines_read"), headings=[], rows=read, folded=True),
    ]


def _line_name(text: str) -> str:
    return f"line {id_for(text)}"


def _rulings(typed: FormValues) -> dict[str, Role]:
    if not any(name.startswith("line ") and value for name, value in typed.items()):
        return {}
    texts = lines_in(typed.get("grid", ""))
    return {text: role for text in texts for role in ROLES if typed.get(_line_name(text)) == role}


def _identities(headings: Sequence[Named]) -> list[tuple[Named, int]]:
    """Each heading, with how many like it came before."""
    return [(heading, headings[:at].count(heading)) for at, heading in enumerate(headings)]


def _ticked(lines: Sequence[Mapping[str, Input]]) -> list[int]:
    """The places in the table, as it was read, of the rows or columns that count."""
    return [at for at, inputs in enumerate(lines) if inputs["counts"]["value"] == "true"]


def _text(typed_in: Input) -> str:
    return tidied(typed_in["value"])


def _some_of(names: Sequence[str], most: int) -> list[Text]:
    distinct = sorted(set(names), key=str.casefold)
    if len(distinct) <= most:
        return [*distinct]
    named = distinct[: most - 1]
    return [*named, say("ChartTable.others", number=len(distinct) - len(named))]
