import pytest

from tests.foundry.game import Game


@pytest.fixture
def game():
    return Game()


@pytest.fixture
def ose():
    return Game(system="ose", system_version="2.1.0")
