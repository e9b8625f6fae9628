"""The `serve` command, and the processes that do its work."""

import os
import re
import socket
import subprocess
import sys
import time
from functools import partial

import httpx
import pytest

from tenfoot.errors import TenfootError
from tenfoot.web.workers import Workers


def test_serve_prints_an_address_that_answers():
    command = [sys.executable, "-m", "tenfoot", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert "Tenfoot" in httpx.get(f"{address}dice?dice=2d6", trust_env=False, timeout=120).text
        finally:
            server.kill()
        # Its workers hold the same pipe, so this returns only once they have gone too.
        server.communicate(timeout=120)


def test_a_port_that_is_taken_is_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli(f"serve --no-browser --port {port}")
    assert result.exit_code == 2 and f"Cannot listen on port {port}" in result.output


def test_a_worker_that_dies_or_overruns_costs_only_its_own_task(monkeypatch):
    workers = Workers()
    try:
        with pytest.raises(TenfootError, match="broke off"):
            workers.call(partial(os._exit, 1))
        assert workers.call(partial(pow, 2, 10)) == 1024
        monkeypatch.setattr("tenfoot.web.workers.LONGEST_TASK_MINUTES", 0.001)
        with pytest.raises(TenfootError, match="the page's limit"):
            workers.call(partial(time.sleep, 600))
    finally:
        workers.close()
