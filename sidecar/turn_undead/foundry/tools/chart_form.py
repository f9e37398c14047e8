"""The form for a GM's own chart. What is typed into it is the keys of a chart file."""

from collections.abc import Iterator

from turn_undead.foundry.protocol.forms import choices, form
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Step, finished, showing
from turn_undead.foundry.protocol.views import Choice, FieldGroup, FieldRow, Form, Input
from turn_undead.foundry.record.call import Call
from turn_undead.foundry.record.sheets import read_sheet
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.record.upgrade.pasted_chart import is_read_as_it_was_saved
from turn_undead.foundry.tools.chart_table import WAYS_ROUND, ChartTable, FormValues, line_groups
from turn_undead.foundry.tools.chart_values import FIELDS, MARK_KEYS, keys_from, values_from
from turn_undead.rules.catalogue import OWN_CHART, books, catalogue
from turn_undead.rules.charts import chart as chart_file
from turn_undead.rules.charts.chart import DOINGS, Chart, chart_from, read_keys
from turn_undead.rules.charts.columns import can_be_turned
from turn_undead.rules.charts.draft import write_draft
from turn_undead.rules.charts.grid import ChartGrid
from turn_undead.rules.charts.likely_roll import (
    is_likely_rolled_under,
    likely_roll,
    out_of_reach,
    setbacks,
)
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.dice import parse_dice
from turn_undead.rules.phrases import Text, say


def edit(call: Call) -> Step:
    answer = call.event.answer
    if answer is None:
        saved = call.request.chart
        shown = _ChartForm(call, values_from(saved)).show()
        if saved and needs_a_look(saved):
            shown["notes"].append(say("Form.check_chart"))
        return showing(shown)
    if answer.button in ("start", "file", "replace"):
        return showing(_replace(call, answer.button, answer.values))
    chart_form = _ChartForm(call, answer.values)
    if answer.button not in ("save", "export"):
        return showing(chart_form.show())
    try:
        name, text = chart_form.clean_file()
    except ChartProblem as problem:
        return showing(chart_form.show(problem.phrase))
    if answer.button == "export":
        step = showing(chart_form.show())
        step["answer"]["download"] = {"name": f"{name}.toml", "text": text}
        return step
    if not chart_form.has_been_shown:
        return showing(chart_form.show(say("Form.look_first")))
    return _save(call, chart_form, name, text)


def needs_a_look(saved: str) -> bool:
    """Whether a world has no chart that can be played, or one that its GM has not seen so read."""
    try:
        keys = read_keys(saved)
        chart_from(keys)
    except ChartProblem:
        return True
    return not is_read_as_it_was_saved(keys["grid"])


def _save(call: Call, chart_form: "_ChartForm", name: str, text: str) -> Step:
    request = call.request
    if request.chart == text and request.settings.rule_set == OWN_CHART:
        return finished(say("Done.chart", name=name))
    if call.has_written("chart"):
        return showing(chart_form.show(say("Form.not_saved")))
    if request.chart != text:
        call.write(Slot(kind="setting", key="chart"), text)
    call.write(Slot(kind="setting", key="rule_set"), OWN_CHART)
    return call.after_writing("chart")


# Filling the form from a book or a file.


def _replace(call: Call, button: str, typed: FormValues) -> Form:
    """Asks first, if that would wipe out a paste."""
    sources = {
        "start": books().get(typed.get("start", ""), ""),
        "file": typed.get("file", ""),
        "replace": typed.get("waiting", "") if typed.get("replace") == "replace" else "",
    }
    text = sources[button]
    kept = {name: value for name, value in typed.items() if name != "waiting"}
    if not text:
        return _ChartForm(call, kept).show()
    opened = _ChartForm(call, values_from(text))
    if opened.table is None:
        return _ChartForm(call, kept).show(say("Form.no_chart_in_file"))
    paste = typed.get("grid", "").split()
    is_a_books = any(paste == read_keys(book)["grid"].split() for book in books().values())
    if paste and not is_a_books and button != "replace":
        return _ChartForm(call, kept | {"waiting": text}).show()
    return opened.show(_mistake_in_file(text))


def _mistake_in_file(text: str) -> Text | None:
    """A file that has no `grid` key is only a paste, whose doubts the table shows."""
    try:
        if "grid" in text.lower():
            chart_file.read_chart(text)
    except ChartProblem as problem:
        return problem.phrase
    return None


class _ChartForm:
    """The form with one set of values. Its paste is read once."""

    def __init__(self, call: Call, typed: FormValues) -> None:
        self.call = call
        self.typed = typed
        self.table: ChartTable | None = None
        self._no_table = ChartProblem("no_grid")
        try:
            self.table = ChartTable(typed)
        except ChartProblem as problem:
            self._no_table = problem

    @property
    def has_been_shown(self) -> bool:
        return self.table is not None and self.typed.get("shown") == id_for(self.table.as_read)

    # From the form to a chart.

    def clean_file(self) -> tuple[str, str]:
        """The chart's name, and a file with the corrected table alone. Raises ChartProblem."""
        chart = self._chart(self._value("name"))
        assert self.table
        keys = keys_from(self.typed, chart.grid) | {"grid": write_draft(self.table.draft)}
        text = chart_file.write_chart({"name": chart.name} | keys)
        if chart_file.read_chart(text) != chart._replace(grid=chart.grid._replace(passed_over=())):
            raise ChartProblem("not_kept")
        return chart.name, text

    def _chart(self, name: str) -> Chart:
        """Raises ChartProblem."""
        if self.table is None:
            raise self._no_table
        if self.table.doubts:
            raise self.table.doubts[0].problem
        named = {"name": name} if name else {}
        chart = chart_from(named | keys_from(self.typed, self.table.grid), self.table.grid)
        for box, problem in self._queries(chart.grid):
            if box["value"] != "true":
                raise problem
        return chart

    def _value(self, name: str) -> str:
        return self.typed.get(name, "").strip()

    def _queries(self, grid: ChartGrid) -> Iterator[tuple[Input, ChartProblem]]:
        """What looks like a mistake but may be meant, each with a box to tick if it is."""
        keys = keys_from(self.typed, grid)
        roll_under = keys["roll_under"] is True
        if odd_cells := setbacks(grid, roll_under):
            label = say("Field.keep_cells", number=len(odd_cells))
            box = self._tick(f"keep_cells {id_for(odd_cells)}", label)
            yield box, ChartProblem("setback", **odd_cells[0])
        try:
            roll = parse_dice(keys["roll"])
        except ValueError:
            return
        if (number := out_of_reach(grid, roll, roll_under)) is not None:
            label = say("Field.keep_roll", number=number)
            box = self._tick(f"keep_roll {id_for(keys['roll'], number)}", label)
            yield box, ChartProblem("out_of_reach", roll=str(roll), number=number)

    def _tick(self, name: str, label: Text) -> Input:
        return Input(name=name, label=label, value=self._value(name), look="tick")

    # Drawing the form.

    def show(self, problem: Text | None = None) -> Form:
        shown = form("chart", ["save", "export"], [], self._inputs(), [problem] if problem else [])
        shown["live"] = True
        title = say("Section.procedure")
        groups = [FieldGroup(title=title, headings=[], rows=self._procedure(), folded=False)]
        if self.table:
            sheets = (read_sheet(self.call, actor.sheet) for actor in self.call.request.actors)
            shown["table"], shown["captions"] = self.table.show(filter(can_be_turned, sheets))
            groups = [self._marks(self.table.grid), *groups, self._columns(self.table.grid)]
        lines = line_groups(self.typed, self.table)
        shown["groups"] = [each for each in lines + groups if each["rows"]]
        try:
            # A name can wait until the chart is saved.
            self._chart("?")
        except ChartProblem as found:
            if self._value("grid") and found.phrase != problem:
                shown["problems"].append(found.phrase)
        return shown

    def _inputs(self) -> list[Input]:
        starts = [Choice(value=name, label=catalogue()[name].title) for name in books()]
        starts.insert(0, Choice(value="", label="—"))
        paste = self._input("grid") | {"look": "lines", "hint": say("Ask.grid")}
        inputs = [
            Input(name="start", label=say("Field.start"), value="", choices=starts),
            Input(name="file", label=say("Field.file"), value="", look="file"),
        ]
        if waiting := self.typed.get("waiting"):
            offered = [Choice(value="", label="—"), *choices("replace", "keep_paste")]
            question = Input(name="replace", label=say("Ask.replace"), value="", choices=offered)
            question["doubt"] = question["label"]
            inputs += [question, Input(name="waiting", label="", value=waiting, look="hidden")]
        inputs += [self._input("name"), paste]
        if self.table:
            digest = id_for(self.table.as_read)
            inputs.append(self._way_round(self.table.as_read.levels_run))
            inputs.append(Input(name="shown", label="", value=digest, look="hidden"))
        return inputs

    def _way_round(self, as_read: str | None) -> Input:
        ruled = self._value("levels_run")
        # The way that the reader found is no ruling, so it has no value.
        offered = [
            Choice(value=way if ruled or way != as_read else "", label=say(f"ChartWay.{way}"))
            for way in WAYS_ROUND
        ]
        made = Input(name="levels_run", label=say("Field.levels_run"), value=ruled, choices=offered)
        if as_read is None:
            offered.insert(0, Choice(value="", label="—"))
            made["doubt"] = ChartProblem("which_way").phrase
        return made

    def _input(self, key: str) -> Input:
        made = self._box(key, say(f"ChartField.{key}"))
        if offered := FIELDS.get(key):
            made["choices"] = [
                Choice(value=value, label=say(f"ChartChoice.{key}_{value.replace(' ', '_')}"))
                for value in offered
            ]
        elif key in ("lasts", "range", "round_seconds", "paladin_levels_lower"):
            made["placeholder"] = say(f"ChartBlank.{key}")
        return made

    def _procedure(self) -> list[FieldRow]:
        inputs = {key: self._input(key) for key in FIELDS}
        rows = [FieldRow(label=each["label"], inputs=[each]) for each in inputs.values()]
        if self.table:
            grid = self.table.grid
            inputs["roll"]["placeholder"] = str(likely_roll(grid))
            rows[0]["hint"] = say("ChartBlank.roll", roll=str(likely_roll(grid)))
            by_the_numbers, over, under = inputs["roll_under"]["choices"]
            likely = under if is_likely_rolled_under(grid) else over
            by_the_numbers["label"] = say("ChartBlank.roll_under", way=likely["label"])
            for box, _ in self._queries(grid):
                rows.insert(1, FieldRow(label=box["label"], inputs=[box]))
        return rows

    def _marks(self, grid: ChartGrid) -> FieldGroup:
        headings: list[Text] = [say(f"ChartField.{key}") for key in MARK_KEYS]
        rows = []
        for sign in sorted(grid.signs(), key=lambda sign: (sign not in ("T", "D"), sign)):
            does, *amounts = map(self._box, (f"{key} {sign}" for key in MARK_KEYS), headings)
            does["choices"] = choices(*DOINGS)
            if sign in ("T", "D"):
                does["value"] = does["value"] or chart_file.usual_doing(sign)
            elif any(each["value"] for each in amounts):
                does["value"] = does["value"] or "destroys"
            elif not does["value"]:
                does["choices"].insert(0, Choice(value="", label="—"))
                does["doubt"] = does["label"]
            rows.append(FieldRow(label=sign, inputs=[does, *amounts]))
        return FieldGroup(title=say("Section.marks"), headings=headings, rows=rows, folded=False)

    def _columns(self, grid: ChartGrid) -> FieldGroup:
        names = [each.name for each in grid.columns] if self._value("each_column") == "true" else []
        rows = [FieldRow(label=name, inputs=[self._box(f"column {name}", name)]) for name in names]
        return FieldGroup(title=say("Section.column_amounts"), headings=[], rows=rows, folded=True)

    def _box(self, name: str, label: Text) -> Input:
        return Input(name=name, label=label, value=self.typed.get(name, ""))
