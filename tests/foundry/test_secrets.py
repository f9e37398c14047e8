"""Players learn only what they can see."""

import pytest

from standin import actors
from standin.table import id_of
from tests.foundry.game import Game


def chance_to_fail(play):
    return sum(share["chance"] for share in play.picker["rows"][0]["bar"])


def offered(play):
    return [row["token"] for row in play.picker["rows"]]


@pytest.mark.parametrize("by", ["player", "gm"])
def test_hidden_and_unseen_tokens_are_not_candidates(game, by):
    cleric, [ghoul, wight], hidden = game.cleric(), game.row(2), game.row(1, hidden=True)
    chosen = [wight, *hidden] if by == "player" else []
    assert offered(game.click(cleric, by=by, unseen=[wight], chosen=chosen)) == [id_of(ghoul)]


@pytest.mark.parametrize("rules", ["save", "bx"])
def test_what_the_gm_adds_in_secret_is_in_no_public_name_count_or_row(game, rules):
    cleric, undead = game.cleric(), [*game.row(2), *game.row(1, hidden=True, displayName=50)]
    game.configure(rule_set=rules)
    game.turn(
        cleric,
        *{"save": [10, 8, 8, 8], "bx": [7, 10]}[rules],
        by="gm",
        chosen=undead,
        unseen=undead[1:2],
    )
    assert game.states(undead) == ["turned"] * 3
    card = game.public_card
    assert (card.title, card.stats.get("HD unspent")) == (
        "Gadriel turns undead: 1 flees",
        {"save": 8, "bx": None}[rules],
    )
    assert not any(secret in card.text for secret in ("Ghoul", *map(id_of, undead[1:])))
    assert [row["label"] for row in game.gm_card.rows("unusual")] == [
        "Ghoul (B)",
        "Ghoul (C)",
    ]


@pytest.mark.parametrize("how", ["behind a wall", "hidden", "whispered", "blind"])
def test_an_attempt_that_players_did_not_see_gives_them_no_card_and_uses_no_numbers(game, how):
    cleric, ghouls = game.cleric(), game.row(7)
    priest = game.token(
        game.actor(actors.dnd5e_cleric("Priest")), at=(9, 9), hidden=how == "hidden"
    )
    unwitnessed = [priest, *ghouls[1:]] if how == "behind a wall" else []
    mode = {"whispered": "gm", "blind": "blind"}.get(how, "public")
    game.turn(priest, 12, *[20] * 6, by="gm", mode=mode, unseen=ghouls[:1], unwitnessed=unwitnessed)
    assert [each for each in game.messages if not each["whisper"]] == []
    assert game.click(cleric, unseen=ghouls[1:]).picker["rows"][0]["label"] == "Creature 1"


@pytest.mark.parametrize(
    ("mode", "seen_by"), [("public", (1, 1)), ("gm", (1, 0)), ("blind", (0, 0)), ("self", (1, 0))]
)
def test_the_roll_mode_is_that_of_whoever_clicked(game, mode, seen_by):
    cleric, _ = game.cleric(), game.row(1)
    play = game.turn(cleric, mode=mode)
    assert (len(game.cards("player")), len(game.cards("player2"))) == seen_by
    assert play.answer["done"]
    assert play.message == ("The result went to the GM." if mode == "blind" else "")


def test_a_number_stays_and_a_name_shows_only_with_its_plate(game):
    cleric, ghouls = game.cleric(), game.row(3)
    game.row(1, actors.dnd5e_monster("Old Tom"), displayName=30)
    game.turn(cleric, 8, 1, 20, 8, 8, 10, 10)
    assert game.public_card.section("turned") == ["Creature 3 · 10 min", "Old Tom · 10 min"]
    game.delete(ghouls[0])
    assert game.click(cleric).picker["rows"][0]["label"] == "Creature 3"
    game.configure(reveal_names=True)
    assert game.click(cleric).picker["rows"][0]["label"] == "Ghoul"


def test_a_players_picker_shows_no_more_of_a_monster_than_its_cost(game):
    cleric = game.cleric()
    [ghoul] = game.row(
        1, actors.dnd5e_monster(formula="2*", wisdom=18, traits=["turn-resistance"], legendary=1)
    )
    game.update(game.actor_uuid(ghoul), {"flags.turn-undead.overrides.hit_dice": "2*"})
    picker = game.click(cleric, 6).picker
    assert picker["rows"] == [
        {"token": id_of(ghoul), "label": "Creature 1", "cost": 2, "details": ["5 ft"]}
    ]
    assert [preset["label"] for preset in picker["presets"]] == ["Most creatures", "Nearest first"]


def test_odds_shown_to_players_do_not_give_a_hidden_ghast_away(game):
    cleric, _ = game.cleric(), game.row(1)
    game.row(1, actors.dnd5e_monster("Ghast", traits=["turn-defiance"]), hidden=True)
    game.configure(player_odds=True)
    assert chance_to_fail(game.click(cleric, 6)) == pytest.approx(3 / 5)
    assert chance_to_fail(game.click(cleric, by="gm")) == pytest.approx(9 / 25)


def test_sight_is_taken_again_at_the_confirmation(game):
    cleric, [ghoul, newcomer] = game.cleric(), game.row(2)
    offer = game.click(cleric, 6, 1, unseen=[newcomer])
    again = offer.confirm(aim=game.aim(cleric, unseen=[ghoul]))
    assert (offered(again), game.rolled) == ([id_of(newcomer)], ["6d6"])


def test_a_player_cannot_take_over_the_gms_aim_with_its_secrets(game):
    cleric, _, [hidden] = game.cleric(), game.row(1), game.row(1, hidden=True)
    attempt = game.click(cleric, 6, by="gm", chosen=[hidden]).answer["attempt"]
    stolen = {"attempt": attempt, "pick": [id_of(hidden)]}
    assert not game.click(cleric, fields=stolen | {"aim": None}).answer["done"]
    assert id_of(hidden) not in offered(game.click(cleric, fields=stolen, chosen=[hidden]))
    assert (
        "only act with a token that you own"
        in game.click(cleric, by="player2", fields=stolen).message
    )
    assert game.states([hidden]) == [""]


@pytest.mark.parametrize("rules", ["save", "bx"])
@pytest.mark.parametrize("with_a_ghoul", [False, True])
def test_aiming_at_a_disguised_creature_goes_as_aiming_at_a_living_one(rules, with_a_ghoul):
    def seen_by_the_player(kind):
        game = Game()
        game.configure(rule_set=rules)
        cleric, count = (
            game.cleric(),
            game.row(1, actors.dnd5e_monster("The Count", kind=kind), disposition=0),
        )
        game.row(int(with_a_ghoul))
        return game.turn(cleric, 7, 7, 10, chosen=count).answer, [
            (each.title, each.notes) for each in game.cards("player")
        ]

    assert seen_by_the_player("undead") == seen_by_the_player("humanoid")


def test_the_gm_always_gets_the_card_that_says_why_nobody_could_be_turned(game):
    cleric = game.cleric()
    assert "Move so that" in game.click(cleric).message
    game.row(2, actors.dnd5e_monster("Wolf", kind="beast"))
    game.row(1, actors.dnd5e_monster("Avatar", traits=["turn-immunity"]))
    assert (
        game.click(cleric).message
        == "Nothing in sight and in range can be turned. The GM's card says why."
    )
    assert game.gm_card.section("left_out") == [
        "Wolf ×2 · not undead",
        "Avatar · immune to turning",
    ]
    assert game.cards("player") == []


def test_a_card_is_public_only_to_those_who_have_a_token_there_or_are_looking(game):
    cleric, _ = game.cleric(), game.row(1)
    game.world.users["player3"] = False
    game.world.viewing = dict.fromkeys(("player", "player2"), "elsewhere")
    game.turn(cleric, by="gm")
    assert [len(game.cards(user)) for user in ("player", "player2", "player3")] == [1, 0, 1]
    assert all(message["whisper"] for message in game.messages)


@pytest.mark.parametrize(
    ("mode", "hidden", "readers"),
    [
        ("self", False, [{"player"}]),
        ("gm", False, [{"gm", "gm2", "player"}]),
        ("blind", False, [{"gm", "gm2"}]),
        ("self", True, [{"gm", "gm2", "player"}]),
        ("public", True, [{"gm", "gm2", "player"}]),
    ],
)
def test_a_whispered_turning_has_one_card_for_its_readers_and_no_dice(game, mode, hidden, readers):
    cleric, _ = game.cleric(), game.row(1)
    game.update(cleric, {"hidden": hidden})
    game.turn(cleric, mode=mode)
    assert [set(each["whisper"]) for each in game.messages[:-1]] == readers


@pytest.mark.parametrize("why", ["hidden", "nobody is looking"])
def test_what_only_gms_would_read_is_not_posted_twice_and_numbers_nobody(game, why):
    priest, _ = game.cleric(owner=None), game.row(1)
    if why == "hidden":
        game.update(priest, {"hidden": True})
    else:
        game.world.viewing = dict.fromkeys(("player", "player2"), "elsewhere")
    game.turn(priest, by="gm")
    assert (len(game.messages), game.record["numberings"]) == (1, {})


@pytest.mark.parametrize(
    ("token", "label"),
    [
        ({"displayName": 50}, "Ghoul"),
        ({"displayName": 50, "disposition": -2}, "Creature 1"),
        ({"displayName": 0}, "Creature 1"),
    ],
)
def test_a_secret_token_keeps_its_name_whatever_its_plate(game, token, label):
    game.configure(rule_set="5e-2014")
    cleric, ghouls = game.cleric(), game.row(1, **token)
    game.click(cleric, 1, by="gm", chosen=ghouls)
    assert [row["label"] for row in game.public_card.rows("turned")] == [label]


def test_the_gm_can_tell_more_namesakes_apart_than_there_are_letters(game):
    game.configure(rule_set="5e-2014")
    cleric, ghouls = game.cleric(), game.monsters(28, hidden=True, at=(2, 2))
    game.click(cleric, 1, 1, by="gm", chosen=[ghouls[25], ghouls[27]])
    assert ("Ghoul (Z)" in game.gm_card.text, "Ghoul (B2)" in game.gm_card.text) == (True, True)


def test_a_turning_that_is_whispered_to_its_player_numbers_nobody_for_the_others(game):
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, mode="gm")
    assert game.record["numberings"] == {}


@pytest.mark.parametrize(("plate", "name"), [(50, "Abbot"), (0, "A cleric")])
def test_a_monster_that_turns_is_named_only_with_its_plate(game, plate, name):
    abbot = game.actor(actors.dnd5e_monster("Abbot", kind="humanoid"), level=3)
    priest, _ = game.token(abbot, displayName=plate, disposition=1), game.row(1)
    game.configure(rule_set="bx")
    game.click(priest, by="gm")
    assert game.public_card.title.startswith(f"{name} turns")


def test_a_newcomer_is_numbered_after_all_that_players_have_met(game):
    cleric, _ = game.cleric(), game.row(2)
    game.turn(cleric, 6, 20, 20)
    game.row(1)
    assert [row["label"] for row in game.click(cleric).picker["rows"]] == ["Creature 3"]


def test_a_character_is_named_with_or_without_an_owner_or_a_plate(game):
    cleric, _ = game.cleric(owner=None), game.row(1)
    game.configure(rule_set="bx")
    game.click(cleric, by="gm")
    assert game.public_card.title.startswith("Gadriel turns")


def test_only_the_clerics_dice_are_shown_even_if_a_tab_reports_the_faces_of_all(game):
    def roll_in_the_open(throw):
        return roll(throw | {"dice": [die | {"public": True} for die in throw["dice"]]})

    roll, game.roll = game.roll, roll_in_the_open
    cleric, _ = game.cleric(), game.row(1)
    game.turn(cleric, 6, 8, 10)
    assert sum(bool(message["rolls"]) for message in game.messages) == 1


def test_a_disguised_creature_is_no_secret_once_it_has_been_seen_to_flee(game):
    cleric, count = game.cleric(), game.row(1, disposition=0)
    game.turn(cleric, 6, 8, 10, by="gm", chosen=count)
    assert offered(game.click(cleric, chosen=count)) == list(map(id_of, count))
