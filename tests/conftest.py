import pytest
from hypothesis import settings

from tests.sidecars import RealSidecar

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sidecar():
    with RealSidecar() as running:
        yield running
