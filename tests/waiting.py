import time


def wait_until(is_so, seconds=300):
    """The limit only keeps a fault from hanging the tests."""
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.002)
