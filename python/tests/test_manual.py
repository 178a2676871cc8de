"""The manual's commands run, its files load, and its links lead somewhere.

A page's fenced blocks are taken in order, in one empty folder, as a reader would take them:

    ```sh              each line is a command, which must succeed
    ```console         each `$ command` must also print the lines below it; `...` is "and more"
    ```text NAME       is saved as NAME, and agar must load it; `wgsl` likewise
    ```python, ```rust are left to test_examples.py and `cargo test --doc`
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
from conftest import ROOT

# Their commands install packages, or time agar for minutes beside other programs.
PAGES_NOT_RUN = {"install.md", "performance.md"}
PAGES = [
    ROOT / "README.md",
    *(page for page in sorted(ROOT.glob("docs/*.md")) if page.name not in PAGES_NOT_RUN),
]
MARKDOWN = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tests/**/*.md")])

COMMANDS_NOT_RUN = {
    "cargo run --release": "it compiles for minutes; the tour's first command opens that window",
    "tests/run.sh": "it runs this test",
    "agar doctor > report.md": "it takes up to five minutes",
}

FENCE = re.compile(r"^```(\S*) ?(\S*)\n(.*?)^```$", re.M | re.S)


@dataclass
class File:
    name: str
    text: str


@dataclass
class Command:
    line: str
    shown_output: str | None = None

    @property
    def agars_arguments(self):
        """What follows `agar`, up to any redirection. None for another program."""
        words = shlex.split(self.line.split(" > ")[0])
        return words[words.index("agar") + 1 :] if "agar" in words else None

    @property
    def opens_the_window(self):
        arguments = self.agars_arguments
        return arguments is not None and not set(arguments[:1]) & subcommands()


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def steps(page):
    for language, name, text in FENCE.findall(page.read_text()):
        if name or language == "wgsl":
            yield File(name or "Unnamed.wgsl", text)
        elif language == "sh":
            for line in text.splitlines():
                yield Command(re.sub(r"\s+# .*", "", line))
        elif language == "console":
            for exchange in re.split(r"^\$ ", text, flags=re.M)[1:]:
                yield Command(*exchange.split("\n", 1))
        else:
            assert language in {"text", "python", "rust,no_run"}, f"nothing checks:\n{text}"


def run(line):
    """Returns all that a terminal would show."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line],
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, f"$ {line}\n{done.stdout}"
    return done.stdout


@cache
def subcommands():
    listing = run("agar --help").split("Commands:\n")[1].split("\n\n")[0]
    return set(re.findall(r"^  (\w+)", listing, re.M))


@pytest.fixture(autouse=True)
def readers_shell(tmp_path, monkeypatch):
    """`agar` is this environment's, and neither `~` nor the screen is the user's."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
    # Else the software driver would compile every shader again in each new home.
    monkeypatch.setenv("XDG_CACHE_HOME", str(ROOT / "target/agar-cache"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture(scope="module")
def display():
    """The name of a private X display."""
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            pytest.skip(f"the manual's windows need {program}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def check_window(line, display):
    """The window must appear, and still be there a second later with nothing to complain of."""
    options = {"env": {**os.environ, "DISPLAY": display}, "text": True}
    log = Path("window.log")
    with log.open("w") as errors:
        window = subprocess.Popen(["bash", "-c", f"exec {line}"], stderr=errors, **options)
    search = ["xdotool", "search", "--onlyvisible", "--pid", str(window.pid)]
    try:
        deadline = time.monotonic() + 120
        while window.poll() is None:
            if subprocess.run(search, capture_output=True, **options).stdout:
                break
            assert time.monotonic() < deadline, f"$ {line}\nopened no window"
            time.sleep(0.1)
        time.sleep(1)
        assert window.poll() is None, f"$ {line}\n{log.read_text()}"
        assert not re.search(r"^(error|warning)|panicked", log.read_text(), re.M), log.read_text()
    finally:
        window.kill()
        window.wait()


def check_output(command):
    printed = run(command.line)
    shown = command.shown_output
    if shown is None:
        return
    if shown.endswith("...\n"):
        shown = shown.removesuffix("...\n")
        printed = printed[: len(shown)]
    assert printed == shown, f"$ {command.line}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_reader_can_follow_the_page(page, request):
    for step in steps(page):
        if isinstance(step, File):
            Path(step.name).write_text(step.text)
            run(f"agar info {step.name}")
        elif step.line in COMMANDS_NOT_RUN:
            continue
        elif step.opens_the_window:
            check_window(step.line, request.getfixturevalue("display"))
        else:
            check_output(step)


@pytest.mark.parametrize("line", COMMANDS_NOT_RUN)
def test_a_command_that_cannot_run_here_is_shown_and_well_formed(line):
    command = Command(line)
    assert any(command in steps(page) for page in PAGES)
    if command.agars_arguments is not None:
        run(shlex.join(["agar", *command.agars_arguments, "--help"]))
    pytest.skip(f"`{line}` is not run: {COMMANDS_NOT_RUN[line]}")


def prose(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text(), flags=re.M | re.S)


def test_every_option_that_the_prose_names_exists():
    helps = [f"agar {name} --help" for name in subcommands() - {"help"}]
    helps += ["agar --help", "python -m agar.golly --help"]
    known = set(re.findall(r"--[\w-]+", run(" && ".join(helps))))
    for page in PAGES:
        quoted = re.findall(r"`((?:agar |--)[^`]*)`", prose(page))
        assert set(re.findall(r"--\w[\w-]*", " ".join(quoted))) <= known, name_of(page)


def links(page):
    """The file and the anchor of each relative link or picture."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r'(?:\]\(|src="|href=")([^)"\s]+)', text):
        if not re.match(r"\w+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path if path else page).resolve(), anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", MARKDOWN, ids=name_of)
def test_links_lead_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_picture_and_page_is_linked():
    linked = {path for page in MARKDOWN for path, _ in links(page) if path != page.resolve()}
    files = [*ROOT.glob("docs/images/*"), *ROOT.glob("docs/**/*.md")]
    assert [name_of(file) for file in files if file.resolve() not in linked] == []
