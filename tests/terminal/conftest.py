import json

import pytest

from turn_undead.terminal.cli import main


class Terminal:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def text(self, *arguments):
        main([str(argument) for argument in arguments])
        return self._capsys.readouterr().out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def refusal(self, *arguments):
        with pytest.raises(SystemExit) as stopped:
            self.text(*arguments)
        printed = self._capsys.readouterr()
        assert (stopped.value.code, printed.out) == (2, "")
        return printed.err

    def file(self, content, name="encounter.toml"):
        (self.folder / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return self.folder / name


@pytest.fixture
def terminal(tmp_path, capsys):
    return Terminal(tmp_path, capsys)
