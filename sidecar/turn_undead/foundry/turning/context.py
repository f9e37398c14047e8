"""An attempt as the scene stands now: who the cleric is, and whom the attempt can affect."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from turn_undead.foundry.protocol.requests import Combat
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.record.attempt import Applied, Attempt, Open
from turn_undead.foundry.record.call import Call, Refusal, rules_of
from turn_undead.foundry.record.encounters import combat_of_attempt
from turn_undead.foundry.record.undo_data import Case, Portrait
from turn_undead.foundry.scene.leaders import led_tokens
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.scene.secrets import Click, Secrets
from turn_undead.rules import eligibility
from turn_undead.rules.catalogue import powers_of
from turn_undead.rules.effects import BLIND, DEAF
from turn_undead.rules.eligibility import Eligibility
from turn_undead.rules.facts import Facts, Resource, Uses
from turn_undead.rules.options import Options
from turn_undead.rules.outcomes import MEANINGS
from turn_undead.rules.phrases import Text
from turn_undead.rules.powers import Lack
from turn_undead.rules.presence import Presence
from turn_undead.rules.verdict import Cleric, Result, Verdict


class AttemptContext:
    def __init__(self, call: Call, scene: Scene, attempt: Attempt, stage: Open) -> None:
        """Raises Refusal if the cleric's token, the rule set or the power has gone."""
        self.call = call
        self.scene = scene
        self.attempt = attempt
        self.stage = stage
        scene.take_in(stage.facts)
        self.token = scene.token(attempt.token)
        self.facts = scene.facts[self.token.id]
        """The cleric's facts."""
        self.rules = rules_of(call.request, stage.rules, stage.chart)
        powers = powers_of(self.rules)
        if attempt.power not in powers:
            raise Refusal("attempt_over")
        self.power = powers[attempt.power]
        click = Click(stage.user, stage.mode, stage.aim, stage.gm_aimed)
        self.options = Options(
            **{name: getattr(call.request.settings, name) for name in Options.model_fields}
        )
        self.secrets = Secrets(call, scene, self.token, click)

    def go_back_to(self, case: Case) -> None:
        """Take the tokens, distances, sight, modifier and options from a stored case."""
        deleted = {id: each for id, each in case.portraits.items() if not self.scene.has(id)}
        for id, portrait in deleted.items():
            self.scene.recall(id, portrait)
        ids = (creature.id for creature in case.creatures)
        self.feet |= case.feet_of_others | dict(zip(ids, case.feet, strict=True))
        self.secrets.were_public = set(case.were_public) - deleted.keys()
        self.secrets.were_public |= {id for id, each in deleted.items() if each.is_public}
        self.options = case.options or self.options
        if case.modifier is not None:
            self.scene.modifier = case.modifier

    def portraits(self, verdict: Verdict) -> dict[str, Portrait]:
        portraits = {}
        for result in verdict.results:
            token = self.scene.tokens[result.creature.id]
            portraits[token.id] = Portrait(
                creature=token.creature,
                name=token.name,
                art=token.art,
                width=token.width,
                is_public=self.is_public(result),
                shows_name=self.secrets.shows_name(token),
            )
        return portraits

    @property
    def facts_at_the_roll(self) -> Facts:
        """The cleric's facts. A level gained or lost since the dice fell does not count yet."""
        level = self.stage.level
        if self.stage.casting and not (level or self.facts.level) and self.facts.hit_dice:
            # Anyone whom the game system lets use a scroll or a wand casts at their own level.
            level = self.facts.hit_dice.number
        if level in (None, self.power.level_of(self.facts)):
            return self.facts
        return replace(self.facts.without("class", "level"), level=level, paladin_levels=0)

    def cleric(self) -> Cleric | Lack:
        cleric = self.power.cleric(self.facts_at_the_roll, self.scene.modifier)
        if not isinstance(cleric, Cleric):
            return cleric
        return cleric._replace(commanding=self.commanded_otherwise)

    def take_the_casting(self, cleric: Cleric) -> Cleric:
        """Enter the game system's roll among the attempt's, and give the cleric who made it."""
        if casting := self.stage.casting:
            cleric, rolls = self.power.as_cast(cleric, casting.natural, casting.total)
            self.stage.rolls.update(rolls)
        return cleric

    @property
    def commanded_otherwise(self) -> int:
        """The hit dice that serve the cleric by other attempts than this."""
        serving = (each.lasting for each in self.call.record.servants_of(self.token.creature))
        return sum(each.hit_dice or 0 for each in serving if each.attempt != self.attempt.id)

    @property
    def cleric_name(self) -> Text:
        return self.secrets.acting_name("Label.a_cleric")

    @property
    def combat(self) -> Combat | None:
        return combat_of_attempt(self.call.request, self.attempt)

    @property
    def costs(self) -> dict[Resource, Uses | None]:
        """Each resource that the power spends from the sheet, with its count if there is one."""
        costs = () if self.stage.casting else self.power.costs
        return {cost.resource: cost.uses_on(self.facts) for cost in costs if not cost.is_daily}

    @property
    def earlier_attempts(self) -> list[tuple[Attempt, Applied]]:
        applied = self.call.record.in_stage(Applied)
        return [(each, stage) for each, stage in applied if each.cleric == self.attempt.cleric]

    @cached_property
    def chosen(self) -> set[str]:
        """The tokens that are selected or targeted. A player's count only while they are seen."""
        tokens = filter(None, map(self.scene.tokens.get, self.stage.aim.chosen))
        return {each.id for each in tokens if self.stage.gm_aimed or self.secrets.is_public(each)}

    @cached_property
    def feet(self) -> dict[str, float]:
        """The distance from the cleric to each token, as the power measures it."""
        by_spaces = self.power.area.by_nearest_spaces
        return {
            token.id: self.scene.grid.feet_between(self.token.body, token.body, by_spaces)
            for token in self.scene.data.tokens
        }

    def is_public(self, result: Result) -> bool:
        """Whether players learn of a result. A disguise holds unless something visibly happens."""
        token = self.scene.tokens[result.creature.id]
        if MEANINGS[result.outcome].is_visible:
            return self.secrets.is_public(token)
        return self.secrets.is_known(token)

    def known(self, ids: Collection[str]) -> list[Token]:
        """The tokens among these that players can see, and that do not pass for living."""
        tokens = (self.scene.tokens[id] for id in ids)
        return list(filter(self.secrets.is_known, tokens))

    def find_eligible(
        self, cleric: Cleric, for_players: bool = False, among: Collection[str] | None = None
    ) -> Eligibility:
        """Who takes part, nearest first. `for_players` leaves out an unseen leader's help."""
        present = self._present(for_players)
        if among is not None:
            present = [each for each in present if each.id in among]
        range_feet = self.call.request.settings.range * self.scene.grid.feet_per_unit
        by_gm = self.stage.gm_aimed
        return eligibility.find_eligible(
            self.power, cleric, present, self.options, range_feet, by_gm
        )

    def _present(self, for_players: bool) -> list[Presence]:
        aim = self.stage.aim
        seen = set(aim.seen)
        exposed = set(aim.exposed)
        walled_off = set(aim.walled_off)
        same_power = (
            stage for each, stage in self.earlier_attempts if each.power == self.power.name
        )
        barred = {creature for stage in same_power for creature in stage.barred}
        led = led_tokens(self.scene, self.secrets.is_known if for_players else lambda token: True)

        def presence(token: Token) -> Presence:
            statuses = set(token.statuses)
            plain = Presence(
                token.id,
                self.scene.facts[token.id],
                self.feet[token.id],
                hostile=token.disposition == HOSTILE,
                own_side=token.disposition == self.token.disposition,
                owned=self.secrets.is_the_players_own(token),
                seen=token.id in seen,
                exposed=token.id in exposed,
                unwalled=token.id not in walled_off,
                senseless=bool(statuses & BLIND and statuses & DEAF),
                hidden=token.hidden,
                chosen=token.id in self.chosen,
                included=token.id in self.stage.included,
                tried_before=token.creature in barred,
                near_leader=token.id in led,
            )
            return self._with_its_effects(plain, token)

        present = list(map(presence, self._one_token_of_each_creature(seen)))
        if self.power.area.includes_the_cleric and self.power.can_affect(self.facts):
            # The cleric's token is selected at every click, which must not leave the others out.
            present.insert(0, presence(self.token)._replace(chosen=False, included=True))
        return present

    def _one_token_of_each_creature(self, seen: Collection[str]) -> list[Token]:
        """The most prominent stands for it. Nearest first."""

        def prominence(token: Token) -> tuple[bool, bool, bool, float]:
            is_in_view = token.id in seen and not token.hidden
            is_hostile = token.disposition == HOSTILE
            return is_in_view, token.id in self.chosen, is_hostile, -self.feet[token.id]

        others = [each for each in self.scene.data.tokens if each.creature != self.token.creature]
        linked = sorted((token for token in others if token.is_linked), key=prominence)
        standing_for = {token.base: token.id for token in linked}
        standing = (
            each for each in others if not each.is_linked or standing_for[each.base] == each.id
        )
        return sorted(standing, key=lambda token: self.feet[token.id])

    def _with_its_effects(self, presence: Presence, token: Token) -> Presence:
        effects = [each.lasting for each in self.call.lastings_of.get(token.creature, ())]
        if not effects:
            return presence
        flights = [each for each in effects if each.nature.moves]
        checks = [each.check for each in flights if each.check is not None]
        masters = [each.cleric for each in effects if each.nature.serves]
        bolstered_to = [each.hit_dice or 0 for each in effects if each.nature.strengthens]
        return presence._replace(
            unmasked=True,
            fleeing=bool(flights),
            turned_by=max(checks, default=None),
            cowering=any(each.nature.hinders and not each.nature.moves for each in effects),
            serves=self.token.creature in masters,
            bolstered=max(bolstered_to, default=0),
        )
