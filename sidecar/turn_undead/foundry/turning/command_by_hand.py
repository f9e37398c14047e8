"""Command the selected: the GM says who serves a cleric already. Nothing is rolled or spent."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.protocol.views import Choice, Input, card, distinct
from turn_undead.foundry.record import service
from turn_undead.foundry.record.call import Call, Refusal, rules_of
from turn_undead.foundry.record.commanding import limit_with
from turn_undead.foundry.record.stored import Change, id_for
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.turning.lasting_maker import LastingMaker
from turn_undead.rules.catalogue import is_evil
from turn_undead.rules.outcomes import COMMAND
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Power
from turn_undead.rules.verdict import Creature, Result


def command(call: Call) -> Step:
    scene = Scene(call)
    powers = rules_of(call.request).powers
    power = next((each for each in powers if COMMAND.status in each.outcomes), None)
    if power is None:
        raise Refusal("no_commanding")
    selected = scene.named_tokens(call.event.tokens)
    clerics = _possible_masters(call, scene, power, selected)
    if answer := call.answer_to("master"):
        clerics = [each for each in clerics if each.id == answer.values.get("cleric")]
        if not answer.button:
            return not_done()
    if not clerics:
        raise Refusal("no_master")
    if len(clerics) > 1:
        return _ask_whose(clerics)

    [cleric] = clerics
    servants = _possible_servants(scene, power, cleric, selected)
    if call.has_written(call.click):
        return _tell_the_gm(call, scene, power, cleric, servants)
    maker = LastingMaker.by_hand(call, scene, power, cleric)
    if cleric.owners:
        maker.secrets.introduce(servants)
        maker.secrets.keep_numbers()
    for token in servants:
        if not _serves(call, token, cleric):
            _enlist(maker, token)
    return call.after_writing(call.click)


def _possible_masters(call: Call, scene: Scene, power: Power, selected: list[Token]) -> list[Token]:
    """The clerics who could command: the selected ones, or else all on the scene."""

    def could_command(token: Token) -> bool:
        facts = scene.facts[token.id]
        evil = is_evil(rules_of(call.request), facts, token.disposition == HOSTILE)
        return bool(power.level_of(facts)) and evil is not False and not facts.dead

    # An undead priest who is selected alone is meant to serve.
    among_them = filter(could_command, selected if len(selected) > 1 else ())
    others = (each for each in scene.data.tokens if each not in selected and could_command(each))
    return list({token.creature: token for token in list(among_them) or others}.values())


def _ask_whose(clerics: Sequence[Token]) -> Step:
    offered = [Choice(value=token.id, label=token.name) for token in clerics]
    which = Input(name="cleric", label=say("Field.master"), value=clerics[0].id, choices=offered)
    return asking(form("master", ["continue"], inputs=[which]))


def _possible_servants(
    scene: Scene, power: Power, cleric: Token, selected: Sequence[Token]
) -> list[Token]:
    """One token of each creature. Raises Refusal if there is none, or one lacks hit dice."""
    servants = {}
    for token in selected:
        facts = scene.facts[token.id]
        if token.creature == cleric.creature or facts.dead or power.can_affect(facts) is False:
            continue
        if facts.hit_dice is None:
            raise Refusal("servant_unread", name=token.name)
        servants[token.creature] = token
    if not servants:
        raise Refusal("none_to_command")
    return list(servants.values())


def _serves(call: Call, token: Token, cleric: Token) -> bool:
    servant = call.record.servants.get(token.creature)
    return (
        servant is not None and not servant.released and servant.lasting.cleric == cleric.creature
    )


def _enlist(maker: LastingMaker, token: Token) -> None:
    """The record has the servant before its effect lands, which would else pass for a forgery."""
    call = maker.call
    hit_dice = maker.scene.facts[token.id].hit_dice
    made = maker.lasting(COMMAND, token, Result(Creature(token.id), COMMAND.status), None)
    made.hit_dice = hit_dice.number if hit_dice else None
    slot = Slot(kind="lasting", uuid=token.actor, key=id_for(call.click, COMMAND.name))
    service.enlist(call, [Change(slot=slot, after=made.stored(), creature=token.creature)])
    call.writes.append({"slot": slot, "before": None, "value": made.stored()})
    maker.end_what_gives_way_to(COMMAND, token)


def _tell_the_gm(
    call: Call, scene: Scene, power: Power, cleric: Token, servants: Sequence[Token]
) -> Step:
    if not all(_serves(call, token, cleric) for token in servants):
        raise Refusal("not_saved")
    commanded = call.record.hit_dice_commanded(cleric.creature)
    limit = limit_with(power, scene.facts[cleric.id])
    notes: list[Text] = [say("Note.sight_and_sheet")] if cleric.owners else []
    if commanded > limit:
        notes.append(say("Note.past_the_limit", commanded=commanded, limit=limit))
    done = say("Done.commanded", name=cleric.name, names=distinct([each.name for each in servants]))
    if notes:
        call.posts.append(call.for_gms(id_for(call.click, "commanded"), card(done, notes=notes)))
    return finished(done)
