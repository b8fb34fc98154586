import pytest

from tests.support.web import serving


@pytest.fixture
def server(shop):
    with serving(shop) as server:
        yield server
