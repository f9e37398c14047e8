"""Format 2 kept the record on one page, knew a creature by a bare id, and had only flights."""

from collections.abc import Iterable
from typing import Any

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.requests import Request
from turn_undead.foundry.record.attempt import Attempt
from turn_undead.foundry.record.lasting import Lasting
from turn_undead.foundry.record.moves import Displacement, GroupMove, Round, TokenHistory, TokenMove
from turn_undead.foundry.record.record import BATCH, Head, Numbering, Record, undo_data_name
from turn_undead.foundry.record.stored import FORMAT, Change, id_for
from turn_undead.foundry.record.undo_data import Batch, UndoData
from turn_undead.rules.catalogue import DEFAULT_POWER, SHEET_POWER, catalogue
from turn_undead.rules.effects import FlightRule
from turn_undead.rules.outcomes import FLIGHT

Json = dict[str, Any]


def only(stored: Json, *keys: str) -> Json:
    """Those of these keys that have a value."""
    return {key: stored[key] for key in keys if stored.get(key) is not None}


class FromFormat2:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._actors = set(request.older.actors) if request.older else set()
        self._record = Record()

    def record(self, stored: Json) -> Record:
        record = self._record
        record.head = Head(**only(stored, "count"))
        for order, attempt in enumerate(stored.get("attempts", {}).values(), start=1):
            record.attempts[attempt["id"]] = self._attempt(attempt, order)
        for scene, numbering in stored.get("numberings", {}).items():
            numbers = numbering.get("numbers", {}).items()
            by_uuid = {self._creature(id, scene): number for id, number in numbers}
            record.numberings[scene] = Numbering.model_validate(numbering | {"numbers": by_uuid})
        for id, moved in stored.get("moved", {}).items():
            self._note_the_round(id, moved)
        if move := stored.get("move"):
            record.sendings[move["id"]] = self._sending(move)
        return record

    def lasting(self, flight: Json, scene: str | None) -> Lasting:
        scene = flight.get("scene") or scene
        rules = catalogue().get(flight.get("rules") or "")
        rule = rules.turning.flight if rules else FlightRule()
        kept = ("attempt", "name", "label", "public_label", "conditions", "origin", "end", "combat")
        return Lasting(
            **only(flight, *kept, "lapse", "health"),
            version=FORMAT,
            kind=FLIGHT.name,
            cleric=self._creature(flight["cleric"], scene),
            scene=scene,
            conduct=flight.get("conduct", rule.conduct),
            pace=rule.pace,
            keep_away_feet=rule.keep_away_feet,
            provokes=rule.provokes,
            round_seconds=self._request.round_seconds,
            follows_the_setting=rule.ends_on_damage is None,
            watches=[flight["watch"]] if flight.get("watch") else [],
        )

    def _creature(self, id: str, scene: str | None) -> str:
        return f"Actor.{id}" if id in self._actors or not scene else f"Scene.{scene}.Token.{id}"

    def _creatures(self, stored: Json, key: str) -> list[str]:
        return [self._creature(id, stored["scene"]) for id in stored.get(key, [])]

    def _attempt(self, stored: Json, order: int) -> Attempt:
        encounter = only(stored, "lapse", "combat", "over")
        return Attempt.model_validate(
            only(stored, "id", "number", "scene", "token", "name", "clicks")
            | {
                "order": order,
                "cleric": self._creature(stored["cleric"], stored["scene"]),
                "power": SHEET_POWER if stored.get("unholy") else DEFAULT_POWER,
                "encounter": encounter | {"targets": self._creatures(stored, "targets")},
                "stage": self._stage(stored),
            }
        )

    def _stage(self, stored: Json) -> Json:
        kind = stored.get("stage", "open")
        if kind in ("undone", "dropped"):
            return {"kind": kind}
        if kind == "open":
            return self._open(stored)
        applied = self._applied(stored)
        if kind == "applied":
            return applied
        # An attempt that was being rolled back still held the cards of its success.
        unposted = [] if kind == "reverting" else stored.get("posts", [])
        posts = [_post(each) for each in unposted if "card" in each]
        pending = self._changes(stored.get("pending", []), stored["scene"])
        batch = Batch.model_validate(
            {"changes": pending, "posts": posts, "happenings": stored.get("effects", [])}
        )
        self._record.archived[BATCH] = batch.stored()
        before = applied if kind == "undoing" else self._open(stored)
        return {"kind": kind, "tab": stored["tab"], "before": before, "after": applied}

    def _open(self, stored: Json) -> Json:
        waiting = stored.get("waiting") or "halted"
        pause: Json = {"awaits": "asking", "question": waiting}
        if waiting in ("picking", "rolling", "halted"):
            pause = {"awaits": waiting, "why": stored.get("halted", {"key": "Refusal.interrupted"})}
        terms = ("rules", "level", "user", "mode", "aim", "gm_aimed", "aim_fixed")
        answers = ("rolls", "pick", "allowed", "facts", "legendary", "remembered")
        return {"kind": "open", "pause": pause, **only(stored, *terms, *answers)}

    def _applied(self, stored: Json) -> Json:
        applied = only(stored, "round", "rests_until") | {
            "kind": "applied",
            "gm_card": stored.get("gm_card") or id_for(stored["id"], "gm"),
            # Under the other rule sets a save was noted too, but barred nothing.
            "barred": self._creatures(stored, "resisted"),
        }
        if "changes" in stored:
            changes = self._changes(stored["changes"], stored["scene"])
            for move in (each for each in changes if each.slot.kind == "position"):
                trail = Displacement(start=move.before, end=move.after, label=move.label)
                history = self._record.tracks.setdefault(move.slot.uuid, TokenHistory())
                history.trails[stored["id"]] = trail
            undo_data = UndoData(changes=[each for each in changes if each.slot.kind != "position"])
            self._record.archived[undo_data_name(stored["id"])] = undo_data.stored()
            applied["changes"] = len(undo_data.changes)
        return applied

    def _changes(self, stored: Iterable[Json], scene: str) -> list[Change]:
        return [self._change(each, scene) for each in stored]

    def _change(self, stored: Json, scene: str) -> Change:
        place = stored["place"]
        values = only(stored, "before", "after")
        if place["kind"] == "flight":
            place = place | {"kind": "lasting"}
            values = {when: self.lasting(each, scene).stored() for when, each in values.items()}
        hurts = type(stored.get("after")) is int and not stored.get("counts")
        is_vital = hurts and not place["key"].endswith(".temp")
        return Change(
            **values,
            **only(stored, "label", "counts"),
            slot=Slot(**place),
            creature=self._creature(stored.get("creature", ""), scene),
            hurts=hurts,
            most=int(stored.get("before") or 0) if is_vital else None,
        )

    def _note_the_round(self, id: str, moved: Json) -> None:
        round = Round(combat=moved["combat"], number=moved["round"])
        for token, track in self._record.tracks.items():
            if token.endswith(f".{id}") and moved.get("taken_back"):
                track.called_back_in = round
            elif token.endswith(f".{id}"):
                track.moved_in = round

    def _sending(self, move: Json) -> GroupMove:
        legs = [
            TokenMove(
                token=change.slot.uuid,
                label=change.label,
                attempt=move["attempts"][change.slot.uuid],
                path=[change.before],
                round=self._record.tracks.get(change.slot.uuid, TokenHistory()).moved_in,
                end=change.after,
            )
            for change in self._changes(move.get("changes", []), move["scene"])
        ]
        return GroupMove(id=move["id"], number=1, scene=move["scene"], state="moved", legs=legs)


def _post(stored: Json) -> Json:
    """A card that format 2 had made and not yet posted."""
    card = stored["card"]
    sections = [each | {"name": each["style"]} for each in card["sections"]]
    return stored | {"card": _with_todays_phrases(card | {"sections": sections})}


def _with_todays_phrases(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_todays_phrases, value))
    if not isinstance(value, dict):
        return value
    key = value.get("key", "")
    if key in ("Card.turning", "Card.to_no_effect"):
        deed = {"key": f"Deed.{DEFAULT_POWER}", "args": {"name": value["args"]["name"]}}
        return value | {"args": value["args"] | {"deed": deed}}
    if key == "Detail.minutes_kept":
        return {"key": "Detail.kept", "args": {"length": value | {"key": "Detail.minutes"}}}
    if key in ("Needed.T", "Needed.D"):
        return {"key": "Needed.mark", "args": {"mark": key[-1]}}
    if key.startswith("RuleSet.") and (rules := catalogue().get(key.removeprefix("RuleSet."))):
        return rules.title
    return {name: _with_todays_phrases(each) for name, each in value.items()}
