import doctest
import importlib
import json
import pkgutil
import re
import runpy
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import axioms
from axioms.cli import main
from axioms.kernel.rules import RULES
from proofs.__main__ import command as ledger

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAMS = {"axioms": main, "proofs": ledger}
GENERATED = runpy.run_path(str(ROOT / "docs" / "site" / "generated.py"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run(command):
    program, *arguments = shlex.split(command.removeprefix("python -m "), comments=True)
    result = CliRunner().invoke(PROGRAMS[program], arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.output


@each_page
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
            for name in [name for name in names if name.startswith("test_")]:
                if not names[name].__code__.co_argcount:
                    names.pop(name)()
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for command, shown in re.findall(
                r"^\$ (axioms .*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
            ):
                assert run(command).split() == shown.split()
        elif language == "json":
            assert axioms.check_certificate(json.loads(text)).statuses
        else:
            for command in re.findall(r"^(?:axioms|python -m proofs) .*", text, re.MULTILINE):
                run(command)


@each_page
def test_links_lead_to_files_and_headings(page):
    def exists(target, anchor):
        path = page.parent / target if target else page
        if not anchor or not path.exists():
            return path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

    links = re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8"))
    assert [link for link in links if not exists(*link)] == []


def test_the_reference_has_every_module_with_public_names():
    internal = ("axioms.kernel", "axioms.cli", "axioms.coq.", "axioms.syntax")
    modules = [module.name for module in pkgutil.walk_packages(axioms.__path__, "axioms.")]
    public = {
        name
        for name in ("axioms", "proofs", *modules)
        if not name.startswith(internal) and hasattr(importlib.import_module(name), "__all__")
    }
    assert public == set(GENERATED["PUBLIC"])


def test_every_rule_is_justified_in_the_reference():
    text = "\n".join(GENERATED["rules"]())
    assert [name for name, rule in RULES.items() if not rule.apply.__doc__] == []
    assert [name for name in RULES if f"`{name}`\n: " not in text] == []
