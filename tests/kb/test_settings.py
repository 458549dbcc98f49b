"""What a KB remembers, and what `status` tells of it."""

import pytest

from support.crawl_world import BASE, entity, prop

OWN = "https://kb.example.org/"


def instructions(server, subject):
    return server.asked(subject)[0]["messages"][0]["content"]


def test_a_crawl_goes_on_with_what_the_kb_remembers(crawl, server, gptkb, kb, tmp_path):
    prompts = {"facts.txt": "\ufeffTell all,\r\nin JSON.\n", "topic.txt": "Only {topic}!"}
    for name, text in prompts.items():
        (tmp_path / name).write_text(text)
    scope = ["--topic", "old towns", "--language", "Turkish", "--max-depth", 0]
    crawl(*scope, "--temperature", 0.5, "--max-tokens", 777, "--prompt-dir", tmp_path)
    for name in prompts:
        (tmp_path / name).unlink()
    gptkb("config", kb, "max-depth", "")
    gptkb("crawl", kb, env=crawl.env)
    crawl.assert_complete()
    assert instructions(server, "Ada") == instructions(server, "Root")
    assert instructions(server, "Ada").startswith("Tell all,\nin JSON.\n\nOnly old towns!")
    assert all(words in instructions(server, "Ada") for words in ("Turkish", "instanceOf"))
    assert {(body["temperature"], body["max_tokens"]) for body in server.bodies} == {(0.5, 777)}


def test_a_folder_of_prompts_is_checked(crawl, tmp_path):
    crawl("--max-depth", 0)
    (tmp_path / "fact.txt").write_text("Tell all.")
    assert "such as facts.txt" in crawl("--prompt-dir", tmp_path, status=2).stderr
    (tmp_path / "entities.txt").write_text("\n")
    assert "entities.txt is empty" in crawl("--prompt-dir", tmp_path, status=1).stderr
    (tmp_path / "entities.txt").write_text("Pick the names.")
    assert "--mix" in crawl("--prompt-dir", tmp_path, status=2).stderr


@pytest.mark.parametrize("change", [("--model", "gpt-4o"), ("--topic", "towns"), ("--temperature", "1")])
def test_other_questions_are_mixed_in_only_when_told(crawl, server, change):
    crawl("--max-depth", 0)
    assert "--mix" in crawl("--max-depth", 9, *change, status=2).stderr
    assert set(server.world.subjects) == {"Root"}
    crawl("--max-depth", 9, *change, "--mix")
    crawl.assert_complete()


def test_a_kb_with_no_answer_takes_any_model(crawl):
    crawl("--model", "mistyped", "--max-entities", 0)
    crawl("--max-entities", 99)
    crawl.assert_complete()


def test_an_estimate_changes_nothing(crawl, gptkb, kb):
    crawl("--max-depth", 0)
    before = gptkb("status", kb).stdout, gptkb("config", kb).stdout
    estimate = crawl("Zed", "--estimate", "--max-depth", 5, "--max-entities", 3).stdout
    assert "frontier: 7 entities" in estimate
    assert "limits: 2 entities" in estimate
    assert (gptkb("status", kb).stdout, gptkb("config", kb).stdout) == before


def test_settings_are_shown_and_set(gptkb, kb):
    gptkb("config", kb, "title", "Bābilim")
    gptkb("config", kb, "License", "CC BY 4.0")
    assert gptkb("config", kb, "licence").stdout == "CC BY 4.0\n"
    assert gptkb("config", kb).stdout.split()[:4] == ["base", BASE, "title", "Bābilim"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("config", "colour", "red"), "the settings are base, title"),
        (("config", "base", "kb example"), "base must be an address"),
        (("config", "llm", "https://user:key@example.org/"), "without a password"),
        (("crawl", "Root", "--max-entities", "-1"), "whole number"),
        (("crawl", "Root", "--temperature", "nan"), "from 0 to 2"),
        (("crawl", " "), "seed is empty"),
        (("crawl",), "give a seed"),
    ],
)
def test_wrong_usage_makes_no_kb(gptkb, kb, arguments, message):
    assert message in gptkb(arguments[0], kb, *arguments[1:], status=2).stderr
    assert not kb.exists()


@pytest.mark.parametrize("base", [OWN, BASE + "entity/"])
def test_a_new_base_moves_the_iris_and_the_crawl_follows(crawl, server, gptkb, kb, base):
    crawl("--max-depth", 1)
    gptkb("config", kb, "base", base.rstrip("/"))
    crawl("--max-depth", 9)
    assert crawl.triples() == {tuple(term.replace(BASE, base) for term in triple) for triple in server.world.expected()}
    gptkb("config", kb, "base", "")
    crawl.assert_complete()
    gptkb("check", kb)


def test_a_new_base_reaches_named_graphs_and_leaves_the_rest(gptkb, kb, tmp_path):
    quads = f'<{entity("A")}> <{prop("p")}> "{entity("A")}" <{entity("G")}> .\n'
    quads += f"<{BASE}about> <{prop('p')}> <urn:x> <urn:g> .\n"
    (tmp_path / "data.nq").write_text(quads)
    gptkb("load", kb, tmp_path / "data.nq")
    gptkb("config", kb, "base", OWN)
    moved = quads.replace(f"<{BASE}entity/", f"<{OWN}entity/").replace(f"<{BASE}prop/", f"<{OWN}prop/")
    assert sorted(gptkb("dump", kb, "--format", "nq").stdout.splitlines()) == sorted(moved.splitlines())


def test_status_leads_from_an_entity_to_its_prompt_and_answer(crawl, server, gptkb, kb):
    crawl("--max-depth", 1)
    shown = gptkb("status", kb, "Ada").stdout
    for part in (
        "Layer: 1",
        "Parent: Root",
        "gpt-4.1-mini",
        instructions(server, "Ada")[:60],
        server.world.answer_facts("Ada", False),
    ):
        assert part in shown
    assert gptkb("status", kb, entity("Ada")).stdout == shown
    assert "not yet explored" in gptkb("status", kb, "Adaville").stdout
    assert "no entity 'Zed'" in gptkb("status", kb, "Zed", status=1).stderr
