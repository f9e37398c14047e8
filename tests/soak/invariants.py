"""What must hold whenever the table is at rest. Each raises Fault, and some keep notes."""

from collections import Counter

from tests.soak import floor
from tests.soak.cast import HIDDEN, INCORPOREAL, UNDEAD, USES
from tests.soak.notes import moment_of
from tests.soak.room import Fault
from turn_undead.rules.outcomes import MEANINGS

PASSING_TIME = ("next_turn", "clock", "tracker")
RELEASES = ("release", "end_flights", "servants", "tamper")
HIT_DICE = {name: hit_dice for name, hit_dice, *_ in UNDEAD} | {HIDDEN: 3}
RESTORED = (
    "hit_points",
    "is_marked_dead",
    "statuses",
    "square",
    "side",
    "owners",
    "spent",
    "legendary_spent",
)


def require(condition, rule, *details):
    if not condition:
        raise Fault(rule, " ".join(map(str, details)))


def no_use_is_spent_twice_or_given_back_twice(notes, change):
    paid_rules = notes.table.game_system.paid_rules
    clerics = {each.creature: each for each in change.now.figures.values()}
    for creature, cleric in clerics.items():
        if cleric.name not in notes.table.levels or not paid_rules:
            continue
        paid = notes.paid[creature]
        paid -= notes.undone
        for turning in change.begun:
            is_due = turning.rules in paid_rules and len(paid) < USES
            is_sure = is_due and change.cause == "turn" and "partly" not in turning.card.title
            if turning.cleric == creature and (is_sure or cleric.spent > len(paid)):
                paid.add(turning.card.attempt)
        rule = "the uses spent are those of the turnings that stand"
        require(cleric.spent == len(paid), rule, cleric, cleric.spent, "spent for", len(paid))


def cards_agree_with_the_world(notes, change):
    endings = (card for card in _new_cards(change) if card.title == "Card.ended")
    ended = {token for card in endings for token in card.rows}
    for card, token, row in change.rows:
        figure, meaning = change.now.figures[token], MEANINGS[row.outcome]
        said = (figure, "is", row.outcome, "on the card, and has", figure.statuses or "no status")
        if meaning.destroys:
            is_destroyed = figure.is_marked_dead and figure.hit_points <= 0
            require(is_destroyed, "the destroyed are dead", figure, figure.hit_points)
        elif meaning.starts and token not in ended and card.attempt not in notes.aged:
            require(meaning.starts.status in figure.statuses, "a card's outcome is in force", *said)
        elif not meaning.starts:
            over = {kind.status for kind in meaning.ends}
            require(not over & figure.statuses, "the freed are free", *said)


def effects_agree_with_their_cards(notes, change):
    for figure in change.now.figures.values():
        if "statuses" in notes.excused[figure.uuid]:
            continue
        for effect in figure.effects:
            rule = "no effect outlives its turning"
            require(effect.attempt not in notes.undone, rule, figure, effect.status)
            if turning := notes.standing.get(effect.attempt):
                tokens = change.now.tokens_of(figure.creature)
                outcomes = {turning.card.outcomes.get(each.uuid) for each in tokens} - {None}
                rule = "an effect is the outcome on its card"
                require(not outcomes or effect.status in outcomes, rule, figure, effect, outcomes)


def players_read_what_the_gm_reads_or_less(notes, change):
    for_the_gm = [card for card in _new_cards(change) if card.stands]
    hidden = [figure for figure in change.now.figures.values() if figure.hidden]
    for card in _new_cards(change):
        if not card.is_for_players:
            continue
        for figure in hidden:
            is_named = figure.name in card.text or figure.uuid in card.rows
            require(not is_named, "players are told nothing of the hidden", card.text)
        for own in (each for each in for_the_gm if each.acting == card.acting):
            for token, outcome in card.outcomes.items():
                true = own.outcomes.get(token)
                agrees = outcome == true or not MEANINGS[outcome].is_visible
                require(agrees, "the public card agrees with the GM's", token, outcome, true)


def servants_follow_their_masters(notes, change):
    for figure in change.now.figures.values():
        first = notes.first[figure.id]
        commands = [each for each in figure.effects if each.status == "commanded"]
        shown = (figure, "has side", figure.side, "and owners", set(figure.owners))
        if commands:
            _check_the_servant(notes, change.now, figure, notes.masters.get(commands[0].uuid))
        elif figure.name not in notes.table.levels:
            is_as_before = (figure.side, figure.owners) == (first.side, first.owners)
            require(is_as_before, "one that does not serve has its own side and owners", *shown)


def _check_the_servant(notes, view, servant, master):
    require(master, "the commanded have a master", servant)
    # An unlinked cleric's copy is the master of those that were copied with him.
    copy = f"{servant.scene}.Token.{master.rpartition('.')[2]}"
    # A linked servant is not copied: each of its tokens shows the one creature.
    is_linked = servant.creature.startswith("Actor.")
    tokens = (not is_linked and view.tokens_of(copy)) or view.tokens_of(master)
    require(
        tokens or master in notes.table.world.documents, "servants go with their cleric", servant
    )
    for cleric in tokens[:1]:
        require(not cleric.is_marked_dead, "the dead command nobody", servant, "serves", cleric)
        shown = (servant, set(servant.owners), "serves", cleric, set(cleric.owners))
        require(servant.owners == cleric.owners, "a servant has its cleric's owners", *shown)
        require(servant.side == cleric.side, "a servant is on its cleric's side", servant)


def no_roll_commands_past_the_limit(notes, change):
    commanded = [card for card, _, row in change.rows if row.outcome == "commanded"]
    for turning in change.begun if change.cause == "turn" else []:
        if turning.card not in commanded:
            continue
        servants = {
            figure.id.replace("Stair", "1x000"): HIT_DICE.get(figure.name, 0)
            for figure in change.now.figures.values()
            if any(notes.masters.get(each.uuid) == turning.cleric for each in figure.effects)
        }
        level = notes.table.levels[change.now.figures[turning.card.acting].name]
        limit = level if turning.rules == "d20" else 2 * level
        require(sum(servants.values()) <= limit, "the limit on commanding holds", servants, limit)


def effects_do_not_clash(notes, change):
    for figure in change.now.figures.values():
        require(not {"turned", "rebuked"} <= figure.statuses, "none is turned and rebuked", figure)
        is_down = figure.is_marked_dead or (figure.is_dead and figure.name in HIT_DICE)
        rule = "the dead have no lasting effect"
        require(not (is_down and figure.effects), rule, figure, figure.hit_points, figure.statuses)
        commands = [each for each in figure.effects if each.status == "commanded"]
        require(len(commands) <= 1, "a servant has one master", figure)


def what_has_ended_stays_ended(notes, change):
    def effects_in(view):
        figures = view.figures.values()
        return {(one.creature, e.status, e.attempt) for one in figures for e in one.effects}

    before, now = effects_in(change.before), effects_in(change.now)
    # A GM who changes a row to that outcome has asked for a new effect.
    notes.ended -= {
        (change.now.figures[token].creature, row.outcome, card.attempt)
        for card, token, row in change.rows
    }
    back = (now - before) & notes.ended
    require(not back, "an effect that has ended is never brought back", back)
    if change.cause in (*PASSING_TIME, *RELEASES):
        notes.ended |= {each for each in before - now if each[2]}


def nobody_is_put_on_an_occupied_square(notes, change):
    living = [each for each in change.now.figures.values() if not each.is_dead]
    were_living = [each for each in living if _was(change, each) and not _was(change, each).is_dead]
    crowds = Counter((each.scene, each.square) for each in were_living)
    for figure in were_living:
        has_moved = _was(change, figure).square != figure.square
        is_crowded = crowds[figure.scene, figure.square] > 1
        require(not (has_moved and is_crowded), "no move ends on another creature", figure)


def one_click_is_one_turning(notes, change):
    counts = Counter(turning.cleric for turning in change.begun)
    require(max(counts.values(), default=0) <= 1, "one click is one turning", dict(counts))


def effects_last_as_long_as_their_cards_say(notes, change):
    moment = moment_of(notes.table)
    for token, (effect, _, earliest, end) in list(notes.timed.items()):
        figure = change.now.figures.get(token)
        is_there = figure and effect in [each.uuid for each in figure.effects]
        now = moment if isinstance(end, tuple) else notes.table.world.time
        shown = (figure, "should end at", end, "and it is", now)
        if is_there:
            require(now < end, "an effect lasts no longer than its card says", *shown)
            continue
        if change.cause in PASSING_TIME:
            require(now >= earliest, "an effect lasts as long as its card says", *shown)
        del notes.timed[token]
    notes.start_the_clocks(change)


def nothing_with_a_way_out_is_cornered(notes, change):
    for card in _new_cards(change):
        for token, row in card.rows.items():
            figure = change.now.figures.get(token)
            is_cornered = any(key.startswith("Cornered.") for key in row.details)
            earlier = getattr(change.before.cards.get(card.id), "rows", {}).get(token)
            if figure and is_cornered and row != earlier and change.cause != "take_back_move":
                _check_the_cornered(notes, change, figure)


def _check_the_cornered(notes, change, figure):
    flights = [each for each in figure.effects if each.status == "turned"]
    others = [each for each in change.now.on(figure.scene) if each != figure]
    clerics = [each for each in others if [each.creature] == [one.cleric for one in flights]]
    if len(clerics) != 1 or figure.name == INCORPOREAL:
        return
    taken = {each.square for each in (*others, *change.before.on(figure.scene))}
    walls = notes.table.world.documents[figure.scene]["walls"]
    # The widest berth that any rule set gives the cleric is 30 feet.
    way_out = floor.way_out(walls, figure.square, clerics[0].square, taken, berth=6)
    shown = (figure, "at", figure.square, "could reach", way_out, "from", clerics[0].square)
    require(not way_out, "nothing with a way out is cornered", *shown)


def a_scene_has_one_flight_card_at_most(notes, change):
    cards = [card for card in change.now.cards.values() if card.state == "fleeing"]
    for scene, count in Counter(card.acting.partition(".Token.")[0] for card in cards).items():
        require(count == 1, "a scene has one flight card at most", scene, count)


def _was(change, figure):
    return change.before.figures.get(figure.uuid)


def _new_cards(change):
    return [card for card in change.now.cards.values() if card != change.before.cards.get(card.id)]


ALWAYS = [
    one_click_is_one_turning,
    no_use_is_spent_twice_or_given_back_twice,
    effects_do_not_clash,
    cards_agree_with_the_world,
    effects_agree_with_their_cards,
    players_read_what_the_gm_reads_or_less,
    servants_follow_their_masters,
    no_roll_commands_past_the_limit,
    what_has_ended_stays_ended,
    nobody_is_put_on_an_occupied_square,
    effects_last_as_long_as_their_cards_say,
    nothing_with_a_way_out_is_cornered,
    a_scene_has_one_flight_card_at_most,
]


def the_world_is_restored(notes, view):
    """Once everything has been undone."""
    for uuid, figure in view.figures.items():
        for field in set(RESTORED) - notes.excused[uuid]:
            now, expected = getattr(figure, field), getattr(notes.untouched[uuid], field)
            rule = f"undoing everything restores {field}"
            require(now == expected, rule, figure, "has", now, "and not", expected)
