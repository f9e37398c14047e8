"""Playing at a stand-in table without a browser: clicks, answers, and what everyone then sees."""

import random
import secrets

from standin.table import ID, Table, id_of
from standin.world import World
from tests.foundry import reading
from tests.foundry.cards import Card, drawing_of
from tests.foundry.tab import Tab, call
from turn_undead.rules.dice import Dice


def inputs_of(form):
    rows = [row for group in form.get("groups", []) for row in group["rows"]]
    return [*form["inputs"], *(each for row in rows for each in row["inputs"])]


class Play:
    """One event on its way. `question` is the GM's open form, and `answer` is the end."""

    def __init__(self, tab, event, sender, ended=None):
        self.tab, self.event, self.sender = tab, event, sender
        self.question = self.answer = self.paused_at = None
        self._steps, self._reply = tab.see_through(event, sender, ended), None

    def step(self):
        try:
            self.paused_at = self._steps.send(self._reply)
        except StopIteration as end:
            self.answer, self.paused_at = end.value, None
            needs_its_user = {"picker", "throw"} & self.answer.keys()
            assert not (needs_its_user and self.answer["done"])
        self.question = self.paused_at["form"] if isinstance(self.paused_at, dict) else None
        self._reply = None

    def run(self, until=None):
        """To the end, or to a question, or to the first pause of the kind given."""
        while self.answer is None:
            self.step()
            if self.question or (until and self.paused_at == until):
                break
        return self

    def fill_in(self, button, **typed):
        """Fields are named by their first word, or in full."""
        inputs = inputs_of(self.question)
        typed = {name.replace("__", " "): value for name, value in typed.items()}
        values = {
            each["name"]: str(
                typed.get(each["name"], typed.get(each["name"].split()[0], each["value"]))
            )
            for each in inputs
        }
        changed = [
            each["name"]
            for each in inputs
            if values[each["name"]] != each.get("initial", each["value"])
        ]
        self._reply = {
            "key": self.question["key"],
            "button": button,
            "values": values,
            "changed": changed,
        }
        return self

    def reply(self, button="continue", **typed):
        return self.fill_in(button, **typed).run()

    @property
    def message(self):
        return self.answer.get("message", "")

    @property
    def picker(self):
        return self.answer["picker"]

    def again(self, tab=None, **more):
        """The same click, sent again with what its user has added."""
        event = (
            self.event
            | {"attempt": (self.answer or {}).get("attempt", self.event.get("attempt"))}
            | more
        )
        return Play(tab or self.tab, event, self.sender)

    @property
    def form(self):
        """The one for whoever clicked."""
        return self.answer["form"]

    def choose(self, button, **typed):
        """Answer that form."""
        key = self.form["key"]
        values = {each["name"]: each["value"] for each in inputs_of(self.form)}
        values |= {name.replace("__", " "): str(value) for name, value in typed.items()}
        choices = self.event.get("choices", {}) | {key: button}
        return self.again(
            answer={"key": key, "button": button, "values": values}, choices=choices
        ).run()

    def go_on(self):
        """With the event that its answer leads to."""
        event = self.answer["next"]
        cleric = f"Scene.{event['scene']}.Token.{event['token']}"
        aim = {"aim": self.tab.game.aim(cleric)} if event["token"] else {}
        return Play(self.tab, event | aim, self.sender).run()

    def confirm(self, *tokens, **more):
        """With these ticked, or else the suggested ones."""
        return self.again(pick=list(map(id_of, tokens)) or self.picker["suggested"], **more).run()


class Game(Table):
    def __init__(self, world=None, **options):
        super().__init__(world or World(**options))
        self.now = 1_800_000_000
        self.world.clock = lambda: self.now
        self.tabs, self.turned, self.walks, self.requests = [], [], [], []
        self.loaded, self.rolled, self._generator = [], [], random.Random(0)
        self.stop_at = lambda route: route[-1]
        self.rolled_by = []
        """The players whom a GM's tab has asked for dice."""
        self.refusals = []
        """Whether each of the next changes is refused, the last first."""
        self.fate = None
        """If set, it gives the face of each die."""
        self.tab = Tab(self)

    def call(self, request):
        self.requests.append(request)
        return call(request)

    def load_dice(self, *totals):
        self.loaded = list(totals)

    def roll(self, throw):
        """The totals, and the faces of the public dice."""
        self.rolled.append(
            " + ".join("{number}d{faces}{keep}".format(**die) for die in throw["dice"])
        )
        totals = {}
        shown = {}
        for die in throw["dice"]:
            faces = self._faces(die)
            totals[die["key"]] = Dice(
                die["number"], die["faces"], die["keep"], die["plus"]
            ).total_of(faces)
            if die["public"]:
                shown[die["key"]] = faces
        return totals, shown

    def _faces(self, die):
        count = die["number"]
        if self.fate:
            return [self.fate(die, index) for index in range(count)]
        if not self.loaded:
            return [self._generator.randint(1, die["faces"]) for _ in range(count)]
        total = self.loaded.pop(0)
        return [total if die["keep"] else (total + index) // count for index in range(count)]

    # What people do.

    def aim(self, cleric, chosen=(), unseen=(), unheard=(), unwitnessed=()):
        """Everything is in plain sight, unless it is named here."""
        scene = cleric.rpartition(".Token")[0]
        every = [each["_id"] for each in self.world.children(scene, "Token")]

        def all_but(*tokens):
            return [id for id in every if id not in map(id_of, tokens)]

        return {
            "seen": all_but(*unseen, *unheard),
            "exposed": all_but(*unheard),
            "witnessed": all_but(*unseen, *unheard, *unwitnessed),
            "walled_off": list(map(id_of, unheard)),
            "chosen": list(map(id_of, chosen)),
        }

    def event(self, kind, by="gm", tab=None, **fields):
        return Play(
            tab or self.tab,
            {
                "kind": kind,
                "id": secrets.token_hex(8),
                "scene": id_of(self.scene),
                "revision": reading.revision(self),
            }
            | fields,
            by,
        )

    def send(self, kind, **fields):
        return self.event(kind, **fields).run()

    def start(self, cleric, by="player", tab=None, kind="turn", mode="public", fields=None, **aim):
        """A click that has yet to be served."""
        where = {
            "scene": cleric.split(".")[1],
            "token": id_of(cleric),
            "mode": mode,
            "aim": self.aim(cleric, **aim),
        }
        return self.event(kind, by, tab, **where | (fields or {}))

    def click(self, cleric, *dice, **options):
        self.loaded = list(dice) or self.loaded
        return self.start(cleric, **options).run()

    def turn(self, cleric, *dice, pick=(), **options):
        """The click and, if there is a picker, its confirmation."""
        play = self.click(cleric, *dice, **options)
        return play.confirm(*pick) if play.answer and "picker" in play.answer else play

    def undo(self, number=None):
        """By default the latest."""
        attempt = next(
            each for each in reversed(self.attempts("applied")) if number in (None, each["number"])
        )
        play = self.send("undo", attempt=attempt["id"])
        self.keep_time()
        return play

    def upkeep(self, ended=None):
        self.keep_time(ended)
        return Play(self.tab, {"kind": "upkeep", "id": secrets.token_hex(8)}, "gm", ended).run()

    def wait(self, world=0, real=0):
        self.world.time += world
        self.now += real
        self.upkeep()

    def set_round(self, combat, round, turn=0):
        self.update(combat, {"round": round, "turn": turn})
        upkeep = self.upkeep()
        acting = self.world.turns(combat)[turn : turn + 1]
        for each in acting:
            token = f"Scene.{each['sceneId']}.Token.{each['tokenId']}"
            if token in self.world.documents and "turned" in self.states([token])[0]:
                where = {"scene": each["sceneId"], "tokens": [each["tokenId"]]}
                return self.send("turn_began", round=round, **where)
        return upkeep

    def end_combat(self, combat):
        ended = reading.combat(self, combat)
        self.delete(combat)
        self.upkeep(ended)

    def clear_chat(self):
        for message in self.messages:
            self.delete(f"ChatMessage.{message['_id']}")

    def set_hit_points(self, token, value):
        self.update(self.actor_uuid(token), {"system.attributes.hp.value": value})

    # Writes, and the little that the module does without Python.

    def create(self, kind, data, parent=None):
        return self.world.write(
            "gm", {"action": "create", "kind": kind, "data": data, "parent": parent}
        )["uuid"]

    def delete(self, uuid):
        self.world.write("gm", {"action": "delete", "kind": uuid.split(".")[-2], "uuid": uuid})

    def update(self, uuid, data, ours=False, **more):
        self.world.write(
            "gm",
            {"action": "update", "kind": uuid.split(".")[-2], "uuid": uuid, "data": data, **more},
        )
        if not ours and data.get("system.attributes.hp.value"):
            self.update(uuid, {f"flags.{ID}.destroyed": None}, ours=True)

    def set_status(self, actor, status, active=True):
        if active:
            self.create("ActiveEffect", {"_id": f"{status:0<16}"[:16], "statuses": [status]}, actor)
        for effect in () if active else self.world.children(actor, "ActiveEffect"):
            if effect["statuses"] == [status]:
                self.delete(f"{actor}.ActiveEffect.{effect['_id']}")

    def keep_time(self, ended=None):
        for uuid in reading.effects(self):
            if reading.is_over(self, uuid, ended):
                self.delete(uuid)

    # What people see.

    def cards(self, user="gm"):
        """Oldest first, without the messages that only show dice."""
        shown = [each for each in self.messages if not each["whisper"] or user in each["whisper"]]
        return [Card(each) for each in shown if drawing_of(each).get("card")]

    @property
    def public_card(self):
        return self.cards("player2")[-1]

    @property
    def gm_card(self):
        return self.cards()[-1]

    def can_pick(self, cleric, token):
        """Looks in the picker, and drops the attempt again."""
        play = self.click(cleric, by="gm")
        play = play.reply("allow") if play.question else play
        if "picker" not in play.answer:
            return False
        self.send("drop", attempt=play.answer["attempt"])
        return id_of(token) in [row["token"] for row in play.picker["rows"]]
