import pytest

from tests.support.chromium_tablet import tablet_in
from tests.support.player import hosted
from tests.support.therapist import chromium


@pytest.fixture
def host(built_player):
    with hosted(built_player) as serving:
        yield serving


@pytest.fixture
def chrome():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tablet(chrome, host):
    """With the player installed, and no ticket."""
    with tablet_in(chrome, host) as new:
        new.open()
        yield new
