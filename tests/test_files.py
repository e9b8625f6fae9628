"""Reading and replacing users' files."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tenfoot.errors import TenfootError
from tenfoot.files import decode, read_bytes, write_whole

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


def test_a_file_that_is_open_elsewhere_is_left_whole(tmp_path, monkeypatch):
    def as_on_windows(draft, target):
        raise PermissionError(13, "Access is denied")

    (path := tmp_path / "rules.pdf").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(TenfootError, match="If another program has it open"):
        write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_folder_is_called_one(tmp_path):
    for attempt in (read_bytes, lambda path: write_whole(path, b"")):
        with pytest.raises(TenfootError, match="it is a folder"):
            attempt(tmp_path)


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    real, link = tmp_path / ("n" * 250), tmp_path / "link.md"
    real.touch(0o600)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", 0o600)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"new")
        assert (pipe.is_fifo(), reader.read()) == (True, b"new")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "½", "2×½ – CAFÉ’S", "1–3 Élan’s café"])
def test_text_as_editors_save_it(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("é\n".encode("utf-8-sig") + b"orc\x92s", "a.txt:2: A character here is not UTF-8"),
        ("1–3 elf\n".encode() + b"orc\x92s", "a.txt:2: A character here is not UTF-8"),
        (b"one\ntwo\n\x81\x8d", "a.txt:3: A character here is not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a.txt is not a text file"),
    ],
)
def test_what_cannot_be_decoded_is_refused(data, cause):
    with pytest.raises(TenfootError, match=cause):
        decode(data, "a.txt")


@pytest.mark.parametrize("command", ["table wonders --output a.md", "odds d6 --plot a.svg"])
def test_a_read_only_file_is_not_replaced(cli, command):
    (path := Path(command.split()[-1])).write_bytes(b"old")
    path.chmod(0o444)
    result = cli(command)
    assert (result.exit_code, "it is read-only" in result.stderr, path.read_bytes()) == (2, True, b"old")


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["table wonders --times 2000 --seed 1", "roll 30d6", "--help"])
def test_output_that_runs_out_of_room_is_a_refusal(tmp_path, command, unbuffered):
    script = (
        "import resource; from tenfoot.cli.main import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)); main()"
    )
    with (tmp_path / "out").open("wb") as output:
        run = subprocess.run(
            [sys.executable, "-B", "-c", script, *command.split()],
            stdout=output,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            text=True,
        )
    assert (run.returncode, run.stderr) == (
        2,
        "Cannot write the output, so it is cut short: File too large.\n",
    )
