"""Reading what one sentence says about turning. Every sentence has been through `words.fold`."""

import re
from collections.abc import Sequence

from turn_undead import words
from turn_undead.rules.facts import Trait
from turn_undead.systems.undead_signs import classics_in

EVERYONE = "*"
"""Among the kin whom Turn Defiance helps, this stands for all undead."""
_ENGLISH_TURNING = re.compile(
    r"\bturn(s|ing)? (the )?undead"
    r"|\b(be|being|against|from) turned\b(?! (in)?to\b| against| aside| invisible| off| over)"
    r"|(^|\b(is|are) )turned \(?(as|like)\b"
    r"|\bpurposes? of (being )?turn(ed|ing)\b"
    r"|\b(to|against|from|resists?|by) turning\b(?! (in)?to\b| invisible)"
    r"|\bclerics?\b.*\bturn(ed|s? it|s? them)\b"
    r"|\bturning (effects?|attempts?)"
)
_CANNOT_BE_TURNED = re.compile(r"\b(can ?not|can't|never|may not) be turned|\bno \w+ can turn\b")
_CAN_BE_TURNED = re.compile(r"\b(can|may|could) (also |still )?be turned|\bsubject to being turned")
_CONDITION = re.compile(r"\b(while|unless|until|if|only|except|as long as|as an?|levels?)\b")
_MODIFIER = re.compile(r"\b(bonus|penalty|harder|easier|difficult\w*|advantage|disadvantage)\b")
_OF_OTHERS = re.compile(
    r"\b(victims?|slain|killed|creates?|summons?|animates?|raises?|controls?)\b"
)
_ITS_OWN_POWER = re.compile(
    r"\b(can|may|to|uses?) (use )?turn undead|^turn undead|\bchannel divinity"
)
_AGAINST_ITSELF = re.compile(r"\b(against|immune|effects?|resist)")
_NEVER_ABOUT_ITSELF = re.compile(r"\b(that use|in place) of turn undead|\byour turn undead")
_NEGATED = re.compile(r"\b(not|n't|no longer|loses?)\b( \w+){0,2} (immun|advantage)")
_AS_A_COLUMN = (
    r"(?:as (?:if|though) (?:(?:it|they) (?:is|are|was|were) )?|(?:\w+ the same \w+ )?as:? |like )"
    r"(?:an? |the )?(?P<column>[\w'*+ ]{1,40}?)(?= and | but | by | with | for |[^\w'*+ ]|$)"
)
_TURNED_AS = re.compile(
    rf"\bturn(?:ed|s? it|s? them)(?: by (?:an? |the )?\w+)?,? \(?{_AS_A_COLUMN}"
)
_TURNS_AS = re.compile(rf"(?P<before>[\w']+ )?\bturns? {_AS_A_COLUMN}")
_BEFORE_A_TURN_OF_PLAY = re.compile(
    r"(its|their|his|her|your|\w+'s|an?|the|in|each|per|next|same|this|that|one|two|[0-9d]+) "
)
_UNDEAD_TYPE = re.compile(r"\bundead,? \(?(?P<column>type [0-9]{1,2})\b")
_RANK = re.compile(r"\btype [0-9]|[0-9][+* 0-9]*(hd|hit di)")
_NO_COLUMN = re.compile(
    r"(long|well|soon|normal|usual|such|(any |all |other |normal )*undead(?! (of|type)))\b"
    r"|.*\b(cleric|priest|paladin|action)s?\b"
)
_ONLY_SOMETIMES = re.compile(r"\b(while|unless|until|only|when|as long as)\b")
_ITSELF_TOO = re.compile(r"\b(including|itself|himself|herself|themselves)\b")
_GIVEN_TO_OTHERS = re.compile(r"\b(grants?|gives?|confers?|all|any|each|other)\b")
_BONUS_BEFORE = re.compile(r"\+ ?([0-9]{1,3}) (?:\w+ ){0,3}$")
_BONUS_AFTER = re.compile(r"[ :(]*(?:\w+ ){0,2}\+ ?([0-9]{1,3})")
_ALL_OF_ITS_SIDE = re.compile("undead|allies|ally|creatures?|minions|servants|others")
_WHOM = re.compile(
    r"(\w+) (?:creatures? )?(?:of its choice |that are |that it can see )?(?:within|nearby)"
)


def speaks_of_turning(sentence: str) -> bool:
    """Whether the sentence is about being turned by a cleric, and no other kind of turn."""
    if names_turn_resistance(sentence) or _short_statement(sentence):
        return True
    # A possessing ghost is safe from all "except those that turn undead", which is no news to us.
    sentence = words.pattern("prose", "exception").split(sentence)[0]
    if "turn" not in sentence:
        names_a_column = _says(sentence, "like") and bool(classics_in(sentence))
        return _says(sentence, "turning") and (_says(sentence, "undead") or names_a_column)
    if _NEVER_ABOUT_ITSELF.search(sentence):
        return False
    is_its_own_power = _ITS_OWN_POWER.search(sentence) and not _AGAINST_ITSELF.search(sentence)
    return bool(_ENGLISH_TURNING.search(sentence)) and not is_its_own_power


def turned_as(sentence: str) -> str | None:
    """The words that name a column: the "wight" of "it can be turned as a wight"."""
    if _CANNOT_BE_TURNED.search(sentence) or _ONLY_SOMETIMES.search(sentence):
        return None
    if stated := _short_statement(sentence):
        return stated
    if "turn" not in sentence:
        _, *likeness = words.pattern("prose", "like").split(sentence, maxsplit=1)
        kinds = classics_in(likeness[0]) if likeness and not _says(sentence, "denial") else set()
        return kinds.pop() if len(kinds) == 1 else None
    columns = (found["column"].strip() for found in _TURNED_AS.finditer(sentence))
    return next((column for column in columns if not _NO_COLUMN.match(column)), None)


def _short_statement(sentence: str) -> str | None:
    """The column in "turns as a spectre" or "Undead Type 9", as stat blocks have it."""
    for found in _TURNS_AS.finditer(sentence):
        before = found["before"] or ""
        column = found["column"].strip()
        if _BEFORE_A_TURN_OF_PLAY.fullmatch(before) or _NO_COLUMN.match(column):
            continue
        # Wheels and tides turn too, so unfamiliar words count only in a bare statement.
        is_familiar = words.names_a_kind(column) or _RANK.search(column)
        is_bare = found.start() == 0 and before in ("", "it ", "they ")
        if is_familiar or (is_bare and " like " not in found[0]):
            return column
    typed = _UNDEAD_TYPE.search(sentence)
    return typed["column"] if typed and not _OF_OTHERS.search(sentence) else None


def names_turn_resistance(sentence: str) -> bool:
    return bool(words.pattern("traits", "turn_resistance").search(sentence))


def turn_resistance_in(sentence: str) -> int | None:
    """The 4 of "+4 turn resistance" or "turn resistance +4". None without a number beside it."""
    for named in words.pattern("traits", "turn_resistance").finditer(sentence):
        after = _BONUS_AFTER.match(sentence, named.end())
        if bonus := after or _BONUS_BEFORE.search(sentence[: named.start()]):
            return int(bonus[1])
    return None


def _has_turn_resistance(sentence: str) -> bool:
    """Whether the turn resistance that a sentence names is plainly the creature's own."""
    is_of_others = _says(sentence, "others") or _GIVEN_TO_OTHERS.search(sentence)
    if (is_of_others or _OF_OTHERS.search(sentence)) and not _ITSELF_TOO.search(sentence):
        return False
    # "Treated as if having" and "(if undead)" set no condition.
    has_an_if = re.search(r"(?<!\bas )\bif\b(?! undead)", sentence)
    is_denied = _says(sentence, "denial") or re.search(r"\b(loses?|lacks?|without)\b", sentence)
    has_a_stray_number = re.search("[0-9]", sentence) and turn_resistance_in(sentence) is None
    return not (has_an_if or _ONLY_SOMETIMES.search(sentence) or is_denied or has_a_stray_number)


def only_says_it_can_be(sentence: str) -> bool:
    """Whether the sentence says no more than that the creature can be turned."""
    has_a_catch = _CONDITION.search(sentence) or _MODIFIER.search(sentence)
    return bool(_CAN_BE_TURNED.search(sentence)) and not has_a_catch


def changes_the_odds(sentence: str) -> bool:
    """Whether the sentence has a number, a modifier or an immunity in it."""
    helps = _MODIFIER.search(sentence) or re.search(r"[0-9]", sentence)
    return bool(helps or _says(sentence, "immune") or _CANNOT_BE_TURNED.search(sentence))


def trait_in(sentence: str) -> Trait | None:
    """The trait that a sentence about turning gives. None if the sentence is not plain."""
    if names_turn_resistance(sentence):
        return "turn_resistance" if _has_turn_resistance(sentence) else None
    gives_immunity = _says(sentence, "immune") or bool(_CANNOT_BE_TURNED.search(sentence))
    gives_advantage = _says(sentence, "advantage")
    is_muddled = _says(sentence, "disadvantage") or _NEGATED.search(sentence)
    if gives_advantage == gives_immunity or is_muddled:
        return None
    if _says(sentence, "others"):
        return "turning_defiance" if gives_advantage else None
    if _CONDITION.search(sentence) or _OF_OTHERS.search(sentence):
        return None
    return "turn_immunity" if gives_immunity else "turn_resistance"


def kin_in(sentences: Sequence[str], owner: str) -> set[str]:
    """Whom Turn Defiance helps. In "the ghast and any ghouls within 30 feet", it is the ghouls."""
    sentence = " ".join(sentences)
    if whom := _WHOM.search(sentence):
        if _ALL_OF_ITS_SIDE.fullmatch(whom[1]):
            return {EVERYONE}
        listed_before = re.split(r"\b(?:any|all|each|other)\b", sentence[: whom.end()])[-1]
        return {whom[1].removesuffix("s")} | classics_in(listed_before)
    if others := classics_in(sentence) - classics_in(words.fold(owner)):
        return others
    # One mention of the undead is in "effects that turn undead". A second is whom it helps.
    names_the_undead = len(words.pattern("prose", "undead").findall(sentence)) > 1
    return {EVERYONE} if names_the_undead else {"ghoul"}


def _says(sentence: str, key: str) -> bool:
    return bool(words.pattern("prose", key).search(sentence))
