"""The first-time questions, Turning facts, the checks and the self-check."""

import re

from playwright.sync_api import expect

from standin import actors
from standin.seat import until
from tests import shared


def test_a_gm_is_asked_once_which_rules_to_use_and_then_about_the_sheets_feature(table):
    table.configure(offered="")
    gm = table.join()
    expect(gm.dialog.locator("strong")).to_contain_text(
        ["2024: the book's rule", "2014: the book's rule", "house rule"]
    )
    gm.dialog.get_by_text("Fifth edition, 2014").click()
    gm.press("Use these rules")
    gm.press("Use the sheet's Turn Undead")
    until(lambda: table.world.settings.get("turn-undead.sheet_feature"))
    assert table.world.settings["turn-undead.rule_set"] == "5e-2014"
    choices = gm.run(
        "return Object.keys(game.settings.settings.get('turn-undead.rule_set').choices)"
    )
    assert len(choices) == 8

    gm.settle()
    gm.reload()
    assert gm.run("return api.newEncounter()")
    assert gm.dialog.count() == 0


def test_turning_facts_from_the_sidebar_and_for_several_tokens_lose_nothing_on_a_failure(
    either_table,
):
    table = either_table
    ghouls = table.row(2)
    base = table.world.documents[ghouls[0]]["actorId"]
    gm = table.join()
    gm.run("standin.useActorMenu(arg, 'Turning facts')", base)
    gm.fill(hit_dice="3")
    table.world.refuse = lambda write: write.get("kind") == "Actor"
    gm.press("Save")
    expect(gm.dialog).to_contain_text("did not save this")
    table.world.refuse = lambda write: False
    gm.press("Save")
    gm.told("Saved for Ghoul: Hit dice")

    gm.select(*ghouls)
    gm.press("Turn Undead tools")
    gm.press("Turning facts")
    expect(gm.dialog.locator('[name="hit_dice"]')).to_have_value("3")
    gm.fill(hit_dice="")
    gm.press("Save for this token")
    gm.told("Saved for")
    gm.run("api.editOverrides(fromUuidSync(arg))", ghouls[1])
    expect(gm.dialog.locator('[name="hit_dice"]')).to_have_value("")


def test_mark_as_undead_covers_its_row(set_table):
    table = set_table(system="ose")
    cleric, gnashers = (
        table.cleric(actors.ose_cleric()),
        table.row(2, actors.ose_monster("Gnasher")),
    )
    gm = table.join()
    gm.click_turn(cleric)
    gm.press("Mark as undead")
    gm.told("Saved for")
    gm.load_dice(12, 12)
    gm.turn_in_one_click(cleric)
    assert table.states(gnashers) == ["turned"] * 2


def test_a_player_makes_a_check_from_the_tools(table):
    hero, [ghoul] = table.cleric(), table.row(1)
    gm, player = table.join(), table.join("player")
    gm.load_dice(12)
    player.select(hero)
    player.target(ghoul)
    player.press("Turn Undead tools")
    expect(player.dialog.locator("footer button")).to_have_text(["Power check", "Potency roll"])
    player.press("Potency roll")
    player.fill(characteristic=2)
    player.press("Roll")
    expect(player.cards.last).to_contain_text("a score below 1")


def test_the_checks_macros_and_the_manuals(table):
    tokens = [table.cleric(), *table.monsters(1)]
    gm, player = table.join(), table.join("player")
    gm.load_dice(2, 5, 2, 8)
    given = "const [token, target] = arg.map(fromUuidSync), both = { token, targets: [target] };"
    assert gm.run(given + "return api.powerCheck({ ...both, steps: 2 })", tokens)
    expect(player.cards.last).to_contain_text("Overwhelming")
    assert gm.run(
        given
        + "return api.potencyRoll({ ...both, characteristic: 2, weaker: true, scores: [-1] })",
        tokens,
    )
    expect(player.cards.last).to_contain_text("Resisted")
    assert not gm.run(given + "return api.powerCheck({ token })", tokens)
    gm.told("Target exactly one")

    gm.select(tokens[0])
    gm.target(tokens[1])
    [macro] = re.findall(
        r"```js\n(.*?)```", (shared.ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S
    )
    gm.page.evaluate(f"async () => {{ {macro} }}")
    expect(player.cards).to_contain_text(["Success against", "Affected"])


def self_check(gm):
    gm.press("Sidecar connection")
    gm.press("Run the self-check")
    return gm.dialog.locator("textarea").input_value().splitlines()


def test_the_self_check_passes_and_cleans_up(either_table):
    table = either_table
    cleric = table.cleric()
    gm, before = table.join(), table.snapshot()
    table.join("gm2", wait=False, code="")
    gm.select(cleric)
    verdict, versions, *lines = self_check(gm)
    assert (verdict, f"Foundry {table.world.generation}" in versions) == (
        "Everything that could be tried works.",
        True,
    )
    assert [line[:3] for line in lines] == ["ok:"] * 12, lines
    assert (table.snapshot(), table.messages, len(table.world.children(None, "JournalEntry"))) == (
        before,
        [],
        1,
    )


def test_the_self_check_reports_what_fails_and_cleans_up_after_a_reload(set_table):
    table = set_table(system="lanterns-and-lichyards")
    table.configure(hit_points_path="system.nowhere")
    gm, before = table.join(), table.snapshot()
    table.world.refuse = lambda write: write["action"] == "delete" and write["kind"] == "Scene"
    verdict, _, *lines = self_check(gm)
    failed = [line for line in lines if line.startswith("FAILED")]
    assert (verdict, "system.nowhere" in failed[0], "removing" in failed[1]) == (
        "2 checks failed.",
        True,
        True,
    )
    table.world.refuse = lambda write: False
    gm.reload()
    until(lambda: table.snapshot() == before)
