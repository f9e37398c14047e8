"""Third-party inputs are read where they lie, beside the checkout. Tests that need them are skipped without."""

import pytest

from tests.actors import SHARED

FOLDER = SHARED.parent
needed = pytest.mark.skipif(not SHARED.is_dir(), reason="the third-party inputs are not beside the checkout")
