import os
import secrets
import socket

import pytest

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)  # for the tests' own clusters


@pytest.fixture(scope="session", autouse=True)
def _only_loopback():
    """Ray must have no way out."""
    links = {name for _, name in socket.if_nameindex()} - {
        "lo",
        "sit0",
        "tunl0",
        "ip6tnl0",
    }  # those are always there, and down
    if links:
        pytest.exit("Run these tests with `make test-ray`, which leaves them only the loopback interface.", 2)
