"""What can be wrong with a chart."""

from turn_undead.rules.phrases import Phrase, Text, say


class ChartProblem(ValueError):
    """Its phrase names the mistake, and where it is."""

    def __init__(self, key: str, /, **args: Text | list[Text]) -> None:
        super().__init__(key)
        self.phrase: Phrase = say(f"ChartProblem.{key}", **args)
