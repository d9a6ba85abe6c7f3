"""The examples in `--help` run, and bash completes what the help lists."""

import os
import re
import subprocess
from pathlib import Path

from program import refusal, run


def commands():
    return re.findall(r"^  ([a-z]+)  ", run("--help")[0].split("SUBCOMMANDS")[1], re.MULTILINE)


def test_every_command_has_examples_that_run():
    names = sorted(commands(), key=lambda name: (name != "simulate", name != "fit"))
    assert len(names) == 14
    # The endless feeds become files, and the server takes any free port.
    script = "tail() { cat requests.csv; }; tcpdump() { cat scan.pcap; }\n"
    for name in names:
        examples = run(name, "--help")[0].split("Examples:\n")[1]
        assert all(f"densketch {name} " in line for line in examples.strip().splitlines())
        script += examples.replace("--serve 8080", "--serve 0")
    result = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()[-500:]


def test_help_is_also_a_command():
    assert run("help") == run("--help")
    assert run("help", "fit") == run("fit", "--help")


def typed(*lines):
    """The arguments that each line gives, once it has been typed into an interactive bash."""
    Path(".bashrc").write_text(run("completion", "bash")[0] + 'densketch() { echo "$*"; }\n')
    result = subprocess.run(
        ["bash", "--rcfile", ".bashrc", "-i"],
        input="".join(f"densketch {line}\n" for line in lines),
        env=os.environ | {"HOME": ".", "INPUTRC": os.devnull, "HISTFILE": os.devnull},
        start_new_session=True,
        capture_output=True,
        text=True,
    )
    return result.stdout.splitlines()


def test_bash_completes_commands_options_choices_and_files():
    Path("my table.csv").touch()
    expected = {
        "sa\t": "sample",
        "--v\t": "--version",
        "fit --half\t": "fit --half-life",
        "fit --method co\t": "fit --method copula",
        "sample --method co\t": "sample --method coreset",
        "sample --method=u\t": "sample --method=uniform",
        "simulate cl\t": "simulate claw",
        "completion z\t": "completion zsh",
        "fit --strict m\t": "fit --strict my table.csv",
        "diff a.csv m\t": "diff a.csv my table.csv",
        "watch - --state m\t": "watch - --state my table.csv",
        "fit --memory m\t": "fit --memory m",
        "simulate m\t": "simulate m",
    }
    assert typed(*expected) == list(expected.values())


def test_bash_offers_every_option_in_the_help():
    names = commands()
    # Escape and a star insert every completion.
    for name, line in zip(names, typed(*(f"{name} --\x1b*" for name in names)), strict=True):
        listed = re.findall(r"^ +(?:-\w, +)?(--[a-z-]+)(?= |$)", run(name, "--help")[0], re.M)
        assert set(line.split()[1:]) == set(listed)


def test_other_shells():
    assert "(balanced coreset uniform emr)" in run("completion", "zsh")[0]
    assert "-a 'balanced coreset uniform emr'" in run("completion", "fish")[0]
    assert "bash, zsh or fish" in refusal("completion", "csh")
