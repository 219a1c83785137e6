"""The English that needs no lesson. Each entry is a word class, a meaning and a pattern.

The longest match wins, and of equally long ones the first. A space also matches a hyphen.
"""

from __future__ import annotations

from typing import Any

from tutee.goals.facts import Tabletop
from tutee.language.command import (
    AMID,
    Besides,
    Colored,
    Kind,
    Order,
    Pile,
    Pronoun,
    Rank,
    Related,
    Section,
    Side,
)

Entry = tuple[str, Any, str]

_COLOR = "colou?rs?"
_PILE = "(stack|tower|pile|column)"
_ROW = "(straight |single |neat |horizontal )?(row|line)"
_OF = "( out of| of| from| with| using)?"
_BUILD = "(mak(e|ing)|build(ing)?|form(ing)?|creat(e|ing)) (me )?(a|one)"
_PLACES = "(places?|positions?|spots?|locations?)"
_TABLE = "(table( ?top)?|desk|workspace|counter)"
_HAND_SIDE = "( hand)?( side| half)?"
_THAT = "(that|which)( is| are|'?s)"

# Only at the start of a clause.
VERBS: list[Entry] = [
    ("VERB", "stand", "(turn|flip|rotate|tip)(?=[^,.;]* (upright|way up|side up))"),
    ("CANNOT", None, "turn|switch(?=[^,.;]* (on|off)( and| then|[,.;!]|$))"),
    ("VERB", "put", "put(ting)?|plac(e|ing)|mov(e|ing)|set(ting)?|drop(ping)?|bring(ing)?"),
    ("VERB", "put", "position|transfer|relocate|shift|carry|insert|deposit|stick|pop|load|pack"),
    ("VERB", "put", "store|stow|rest|return|send|lower|leave|keep|(re)?arrange|tidy|organi[sz]e"),
    ("VERB", "put", "pick( up)? (and|&) (place|put|move|drop)|pick n place|make sure( that)?"),
    ("VERB", "put", "(i|we)( want| need| would like|'?d like)|ensure( that)?"),
    ("VERB", "gather", "gather|collect|group|cluster"),
    ("VERB", "take", "pick(ing)?( ?up)?|tak(e|ing)|grab(bing)?|lift(ing)?|grasp|grip|raise"),
    ("VERB", "take", "get|fetch|find|locate"),
    ("VERB", "hold", "hold(ing)?"),
    ("VERB", "remove", "remov(e|ing)|(take|get|lift) (out|off|down)|extract"),
    ("VERB", "stand", "stand(ing)?|straighten|upright"),
    ("VERB", "lay", "lay(ing)?"),
    ("VERB", "put", "make|have"),
    ("VERB", "release", "release|let go( of)?|drop(?= (it|them)( and| then|[,.;!]|$))"),
    ("VERB", "reverse", "(reverse|invert)( the order of)?"),
    ("VERB", "replace", "replace"),
    ("VERB", "stack", f"(re)?stack(ing)?|pil(e|ing)|{_BUILD} (single )?{_PILE}{_OF}"),
    ("VERB", "unstack", "un ?stack(ing)?|dismantle|disassemble|take apart"),
    (
        "VERB",
        "swap",
        f"(swap(ping)?|switch(ing)?|exchang(e|ing)|interchange|trade)( {_PLACES} of)?",
    ),
    ("VERB", "row", f"lin(e|ing)( ?up)?|align|{_BUILD} {_ROW}{_OF}"),
    ("VERB", "sort", "sort(ing)?( out)?|order"),
    ("VERB", "separate", "separate|spread( out)?"),
    ("VERB", "clear", "clear(ing)?( off| out)?"),
    ("VERB", "empty", "(empty|unload)(ing)?( out)?|unpack"),
    ("VERB", "fill", "fill"),
    ("CANNOT", None, "open|close|shut|push|pull|slide|pour|press|wipe|wash|clean|cut|stir|shake"),
    ("CANNOT", None, "throw|toss|flip|rotate|spin|twist|(un)?screw|fold|hang|knock|tip|tilt|drag"),
    ("CANNOT", None, "(turn|switch) (on|off|over|around)|hand|give|pass|squeeze|roll|sweep|dump"),
    ("NEVER", None, "do not|don'?t|never|avoid|stop"),
    (
        "FILLER",
        None,
        "(can|could|would|will) (you|u)( be able to| mind| be so kind as to)?"
        "|go ahead( and)?|let'?s",
    ),
    ("FILLER", None, "(i|we)( want| need| would like|'?d like)( you)? to|first(ly| of all)?"),
    ("FILLER", None, "hey|hi|hello|ok(ay)?|so|robot|tutee|try( to| and)|you( should| can| must)?"),
    ("FILLER", None, "(start|begin) by|you('ve| have)|[-*]"),
    (
        "FILLER",
        None,
        "(set|lay|tidy|clean)( up)?( the table)?( like this| as follows)?( ?[:,-]| by)",
    ),
]

_SIDES = {
    "left": f"(far |very )?left{_HAND_SIDE}( end)?",
    "right": f"(far |very )?right{_HAND_SIDE}( end)?",
    "front": "(very )?front( side| half)?",
    "back": "(very )?(back|rear)( side| half)?",
    "middle": "(very )?(middle|cent(er|re))",
    "top": "(very )?top",
    "bottom": "(very )?(bottom|base)",
}
_AT_THE = "(on ?to|on|at|to|towards?|in ?to|in)( the)?"
_BY_THE = "(on|at|to|towards?)( the)?( immediate| direct| far)?"
_RELATIONS = {
    "in": "in|inside( of)?|within|in the bottom of",
    "on": "on|upon|atop( of)?|(on|at) ?(the )?top of",
    AMID: f"{_AT_THE} (middle|cent(er|re)) of",
    "near": "near( to| by)?|nearby|(close|closer|nearer) (to|by)|nearer|in the vicinity of",
    "next to": "next ?to|beside|by|along ?side( of)?|adjacent to|(to|at|on|by) the side of"
    "|as (close|near) (as possible )?to",
    "left of": f"({_BY_THE} )?left{_HAND_SIDE} (of|from|to(?= the| it))",
    "right of": f"({_BY_THE} )?right{_HAND_SIDE} (of|from)",
    "in front of": f"({_AT_THE} ?)?front (side )?of|ahead of",
    "behind": f"behind|{_AT_THE} (back|rear)( side)? of",
    "not near": "(far|further|farther|well)( away)? from|away from|nowhere near",
}
_SIZES = [
    ("size", True, "big|large|huge", "bigge(r|st)|large(r|st)"),
    ("size", False, "small|little|tiny", "smalle(r|st)|littlest|tiniest"),
    ("height", True, "tall", "talle(r|st)"),
    ("height", False, "short|flat", "shorte(r|st)|flatte(r|st)"),
    ("length", True, "long", "longe(r|st)"),
    ("width", True, "wide", "wide(r|st)"),
    ("width", False, "narrow|thin", "narrowe(r|st)|thinne(r|st)"),
]
_MEASURES = {"size": "sizes?", "height": "heights?", "length": "lengths?", "width": "widths?"}
_COLORS = {
    name: name
    for name in ["red", "orange", "yellow", "green", "blue", "pink", "brown", "black", "white"]
}
_COLORS |= {"purple": "purple|violet", "grey": "gr[ae]y|silver"}
_NUMBERS = [
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_ORDINALS = [
    "first|1st",
    "second|2nd",
    "third|3rd",
    "fourth|4th",
    "fifth|5th",
    "sixth|6th",
    "seventh|7th",
]
_SORTED = "((sorted|ordered|arranged) )?"
_BY = "(by|according to|based on)( their| its)?"
_ANY_SIZE = "|".join(f"{plain}|{most}" for _, _, plain, most in _SIZES)


def _direction(start: str, end: str, order: Order) -> Entry:
    return "ORDER", order, f"(going )?(from )?(the )?{start} (to (the )?{end}|up|down)"


WORDS: list[Entry] = [
    (
        "FILLER",
        None,
        "please|pl[sz]|kindly|thanks?( you)?( (very|so) much| a lot)?"
        "|for (me|us)|if you (can|could|would)",
    ),
    ("FILLER", None, "just|directly|immediately|exactly|carefully|gently|slowly|neatly|nicely"),
    ("FILLER", None, "now|somewhere|anywhere|currently|again|only|instead"),
    ("FILLER", None, "sitting|located|resting|placed|positioned|situated|up|around|round"),
    ("FILLER", None, "(over|back)(?= (to|on|onto|in|into|next|where)\\b)|one (by one|at a time)"),
    ("FILLER", None, "right(?= (next|beside|behind|in front|on top|between|by [a-z]+|under)\\b)"),
    ("FILLER", None, f"(standing|lying|stacked)(?= (on|in|next|near|behind)\\b)|in {_COLOR}"),
    ("FILLER", None, f"the {_PLACES} of|(their )?(places|positions)|[\"'`]"),
    ("FILLER", None, "slightly|very|really|quite|straight|a (little )?bit|as possible|away|moved"),
    (
        "FILLER",
        None,
        "a little(?= (to|closer|further|behind|left|right|in)\\b)|[\u2190-\U0001faff]",
    ),
    ("FILLER", None, "(in|into|to) the (empty |free )?(space|gap|area)"),
    ("FILLER", None, "put(?= (in|into|on|onto|next)\\b)"),
    ("SIDE", Side("here"), "(?<= it )back|(?<= them )back"),
    ("FILLER", None, f"with (each other|one another)|that of|'?s {_PLACES}|over$"),
    ("FILLER", None, f"(some|any)where {_THAT}"),
    ("ALSO", None, "too|as well|also"),
    ("ALONG", None, "(along|together) with|(do )?the same (with|for)"),
    ("NEVER", None, "without|unless|if|until|while"),
    ("OWNS", None, "'s"),
    ("COMMA", None, ","),
    ("STOP", None, "[.;!?]+"),
    ("AND", None, "and|&|plus|as well as"),
    ("THEN", None, "then|after that|afterwards?|next|finally|lastly|followed by"),
    ("THEN", None, "(when|once)( you'?re| you are| that'?s| that is)? (done|finished)"),
    ("AFTER", None, "after|but first|before that"),
    ("BEFORE", None, "before"),
    ("OR", None, "n?or"),
    ("FILLER", None, "either"),
    ("BUT", None, "but"),
    ("NOT", None, "not|non|neither"),
    ("OPEN", None, r"\("),
    ("CLOSE", None, r"\)"),
    ("EXCEPT", None, "except( for)?|apart from|other than|excluding|aside from|but leave|save for"),
    ("THAT", None, f"{_THAT}|(that|which) (sits?|lies?|stands?)"),
    ("THAT_NOT", None, "(that|which) (is|are)n'?t"),
    ("GOES", None, "go(es)?|belongs?|(should|must|needs? to|has to|to) (go|be)|is|are"),
    ("SO", None, "so( that)? (it|they)( is| are|'?s|'re| stands?| sits?| lies?| ends? up)"),
    ("WITH", None, "with|for|using|so( that)?|such that|(that|which) ha(s|ve)"),
    ("HOLDING", None, "holding|containing|(that|which) (holds|contains)"),
    ("OF", None, "of"),
    ("THE", None, "the|my|your|our|their|its|this|that|these|those"),
    ("A", None, "an?|any( one)?|either one"),
    ("ANOTHER", None, "another"),
    ("ALL", "every", "all|every( single)?"),
    ("ALL", "each", "each( and every)?"),
    ("BOTH", 2, "both"),
    ("ONE", None, "one"),
    *(("COUNT", number, word) for number, word in enumerate(_NUMBERS, 2)),
    ("COUNT", 2, "a (pair|couple)"),
    *(("ORDINAL", number, word) for number, word in enumerate(_ORDINALS, 1)),
    ("ORDINAL", -1, "last"),
    ("NUMBERED", None, r"number|no\.|#|id"),
    ("NOUN", Kind(), "thing|object|item|piece"),
    ("NOUN", Kind(plural=True), "things|objects|items|pieces|stuff"),
    ("NOUN", Kind(plural=True, borrows=True), "ones"),
    ("NOUN", Pile(), f"{_PILE}s?"),
    ("NOUN", Section(), "(drawer|layer|level|tier|compartment)(?= of )"),
    ("NOUN", Tabletop(), f"{_TABLE}( surface)?"),
    ("REST", None, "rest|others|remainder"),
    ("EVERYTHING", None, "every ?thing|anything|(the )?contents"),
    ("EVERYTHING", None, "what(ever)?( is| are|'?s)"),
    ("SOMETHING", None, "something"),
    ("PRONOUN", Pronoun("it"), "it"),
    ("PRONOUN", Pronoun("them"), "them|them (all|both)"),
    ("PRONOUN", Pronoun("itself"), "itself|each other|one another"),
    ("PRONOUN", Pronoun("me"), "me|us"),
    ("PRONOUN", Pronoun("robot"), "you|yourself|the (robot|arm)"),
    *(
        ("TRAIT", Colored(name), f"((light|dark|bright|pale) )?({words})( colou?red)?")
        for name, words in _COLORS.items()
    ),
    ("TRAIT", Besides(), "other|else|remaining"),
    ("TRAIT", "empty", "empty"),
    ("TRAIT", "stacked", "stacked"),
    ("TRAIT", Colored(None), f"(matching|corresponding|same)( {_COLOR}| colou?red)?"),
    ("MATCHING", Colored(None), f"(of|with) (the |its |their )?(same|own|matching) {_COLOR}"),
    ("MATCHING", Colored(None), f"(that |which )?match(es|ing)? (its|their|in) {_COLOR}"),
    ("MATCHING", Colored(None), f"of (its|their) {_COLOR}|(that|which) match(es)?"),
    *(("TRAIT", Rank(measure, most, True), plain) for measure, most, plain, _ in _SIZES),
    *(("TRAIT", Rank(measure, most), words) for measure, most, _, words in _SIZES),
    ("TRAIT", Rank("top"), "highest|higher|upper( ?most)?|top ?most"),
    ("TRAIT", Rank("bottom"), "lowest|lower|bottom ?most"),
    ("TRAIT", Rank("middle", plain=True), "central"),
    *(("TRAIT", Rank(side, plain=True), words) for side, words in _SIDES.items()),
    *(
        ("FAR_SIDE", Rank(side), f"{words} ?most|(furthest|farthest|most)( {_AT_THE})? {words}")
        for side, words in [*list(_SIDES.items())[:2], ("front", "front"), ("back", "(back|rear)")]
    ),
    ("NEAREST", Rank("distance", most=False), "nearest|closest|closer|nearer"),
    ("NEAREST", Rank("distance"), "(furthest|farthest|further|farther|most distant)( away)?"),
    *(("REL", Related(name), words) for name, words in _RELATIONS.items()),
    *(
        ("ITS_SIDE", Related(name), f"(to|on|at) (its|their) {side}{_HAND_SIDE}")
        for side, name in (("left", "left of"), ("right", "right of"))
    ),
    ("INTO", Related("in"), "in ?to"),
    ("INTO", Related("on"), "on ?to( the top of)?"),
    ("UNDER", Related("on", converse=True), "under(neath)?|beneath|below"),
    ("BETWEEN", Related("between", anchors=2), "(in ?|half ?way |mid ?way )?between"),
    ("STATE", Related("upright", anchors=0), "upright|standing( up(right)?)?|vertical(ly)?"),
    ("STATE", Related("upright", anchors=0), "(the )?right (way|side) up"),
    ("STATE", Related("not upright", anchors=0), "lying( down)?|on (its|their) sides?|fallen"),
    ("THAN", None, "than"),
    ("TO", None, "to"),
    ("AT", None, "at"),
    ("FROM", None, "from"),
    ("OUT_OF", None, "out ?of|out from|off (of|from)|off|outside( of)?|from (inside|within)( of)?"),
    ("OUT_OF", None, "from (on |the )?top of"),
    ("OUT", None, "out"),
    ("DOWN", None, "down"),
    ("WHERE", None, "where|in (the )?place of"),
    ("WAS", None, "was|were|stands|stood|used to be"),
    *(
        (
            "SIDE",
            Side(side),
            f"(on|at|in|from)( the| my)? {words}|({_AT_THE}|from the) {words} of the {_TABLE}",
        )
        for side, words in _SIDES.items()
    ),
    ("SIDE", Side("middle"), f"({_AT_THE}|from( the)?) (table )?{_SIDES['middle']}"),
    ("SIDE", Side("front"), "(in front of|near|close to|next to) (me|us)"),
    *(("SIDE", Side(side), f"to the {side}( hand)? (side|half)") for side in ("left", "right")),
    *(("SIDE", Side(side), f"to the {_SIDES[side]}") for side in ("front", "back")),
    *(("WAY", Side(side), f"(to|towards?) (the|my) {side}") for side in ("left", "right")),
    ("SIDE", Side("there"), "((in|on|over) )?there|in the same place"),
    ("SIDE", Side("here"), "where (it is|they are)|alone|in (its |their )?place"),
    ("WAY", Side("front"), "forwards?|towards? (me|us)|closer to (me|us)"),
    ("WAY", Side("back"), "backwards?|away from (me|us)"),
    ("SHAPE", "row", f"(in|into|to form|as) (a|one) {_ROW}|in line"),
    ("SHAPE", "stack", f"(in|into|to form|as) (a|one) (single )?{_PILE}"),
    ("SHAPE", "stack", "(on|on top of|onto) (each other|one another)"),
    ("SHAPE", "stack", "one on( top of)? (the other|another)"),
    ("SHAPE", "together", "(close )?together|side by side|in (a|one) group"),
    ("SHAPE", "together", "(next to|beside|near|close to) (each other|one another)"),
    ("SHAPE", "swap", f"(trade|swap|switch|change) {_PLACES}(?! of)"),
    ("SHAPE", "apart", "(far )?apart|(away|far( away)?) from (each other|one another)"),
    ("SHAPE", "colors", f"{_SORTED}(into (groups|piles) )?{_BY} {_COLOR}"),
    ("ORDER", Order(listed=True), "in (that|this|the given) order"),
    ("LISTED", None, ":|in (the|this)( following)? order( of)?"),
    *(
        ("ORDER", Order(measure, descending), f"{_SORTED}({pattern})")
        for measure, noun in _MEASURES.items()
        for descending, way in (
            (None, ""),
            (False, "(increasing|ascending) "),
            (True, "(decreasing|descending) "),
        )
        for pattern in [
            f"({_BY} {way}|in {way}order (of|by) |in order of {way}){noun}|in {way}{noun} order"
        ]
    ),
    ("ORDER", Order(descending=False), "in (increasing|ascending) order"),
    ("ORDER", Order(descending=True), "in (decreasing|descending) order"),
    *(
        ("ORDER", Order(measure, most), f"(from )?(the )?({plain}|{words}) to (the )?({_ANY_SIZE})")
        for measure, most, plain, words in _SIZES
    ),
    _direction("(left|bottom)", "(right|top)", Order(listed=True)),
    _direction("(right|top)", "(left|bottom)", Order(listed=True, backwards=True)),
    _direction("front", "back", Order(listed=True, depthwise=True)),
    _direction("back", "front", Order(listed=True, backwards=True, depthwise=True)),
]
