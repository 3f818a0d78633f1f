"""The verbs that open an English clause, and its other words."""

from knowlint.formats.assistant.plain.english_addition import NEGATION, NOUN
from knowlint.formats.assistant.plain.english_when import CLOCK, DAY, DAYS, DURATION, HOUR, PART
from knowlint.formats.assistant.plain.language import Sort, Verb

HENCEFORTH = r"from now on|going forward|(?:starting|from) (?:now|today|tomorrow)(?: on)?|in (?:the )?future"
_TELL = (
    r"(?:remind|ping|nudg|notify|alert|bug|nagg?|bother|tell|ask|messag|text)(?:e|"
    r"ing)? me(?: (?:to|about|of)\b)?|send(?:ing)?(?: me)?|giv(?:e|ing) me|(?:be(?:ing)?|"
    r"get(?:ting)?) reminded|remind(?:ing)?"
)
_TELL_OF_SOMETHING = r"wak(?:e|ing) me|check(?:ing)? (?:in|on|up)"
RUNS = r"(?:be|starts?|fires?|runs?|go(?:es)? off|rings?|comes?|happens?|triggers?|pops? up|appl(?:y|ies)|kicks? in)"

# Each pattern has the rest of the clause in its groups. The first that fits wins.
VERBS = (
    (
        Verb.DROP,
        r"(?:I|we) (?:(?:don't|do not|dont|won't)(?: really| actually)?|no longer) (?:need|want|"
        r"use) (?!(?:you )?to (?!be reminded))(.+)",
    ),
    (
        Verb.DROP,
        r"(?:(?:don't|do not|dont|won't) need|(?:I have )?no (?:further )?need (?:for|of)|"
        r"(?:I'm |I am )?done with) ((?:the|my|that|it)\b.*)",
    ),
    (Verb.DROP, r"leave (?:out|off) (.+)|(?:leave|take|get) (.+) (?:out|off)\b(?: of)?(.*)"),
    (
        Verb.DROP,
        rf"(?:I (?:don't|do not|no longer) (?:need|want) you to|no need to|don't|do not) ((?:{_TELL}|"
        rf"{_TELL_OF_SOMETHING}).*(?:any ?more|{DAYS}).*)",
    ),
    (
        Verb.DROP,
        r"(?:no(?: more| need for)?|enough (?:with|of)|I'm (?:done|finished) with) (?!need|"
        r"longer)(.*\b(?:reminder|alarm|rule|alert|notification|nudge|ping).*)|no more (.+)",
    ),
    (
        Verb.DROP,
        r"(.+) (?:(?:is|are) (?:no longer|not)|isn't|aren't) (?:needed|necessary)(?: any ?more)?|"
        r"(.+) (?:can|has to|needs to) go",
    ),
    (
        Verb.NEGATED,
        rf"(?:{NEGATION}|do(?:n't| not)|no|wait$)(?: let me(?! forget)| to)?(?! let me forget)(?: \w+)?(.*)",
    ),
    (
        Verb.KEEP,
        r"(?:I(?:'ll| still want to)? )?(?:keep|leave) (.+?)(?: (?:alone|as (?:it )?is|on|the same))?|"
        r"(.+) (?:stays|can stay)",
    ),
    (Verb.DROP, rf"(?:stop|quit) ((?:{_TELL}|{_TELL_OF_SOMETHING}).*)"),
    (
        Verb.RESUME,
        r"(?:resum(?:e|ing)|(?:re-?)?enabl(?:e|ing)|(?:re-?)?activate|unpause|unmute|restart|restore|bring back|"
        r"(?:turn|switch)(?:ing)?(?: back)? on) (.+)",
    ),
    (
        Verb.RESUME,
        r"(?:turn|switch|put|flip)(?:ing)? (.+?)(?: back)?(?<!now) on(?: again)?|(?:bring|put|get|"
        r"have) (.+) back(?: on)?|I(?: want|'d like) (.+) back(?: on)?|start (.+?)(?: back)?(?: up)? again|"
        rf"start (.+) back up|(.*{NOUN}) back on",
    ),
    (
        Verb.PAUSE,
        r"(?:paus(?:e|ing)|disabl(?:e|ing)|deactivate|mute|suspend|silence(?= the| my| it)|stop|hold(?: off on)?|"
        r"shut up about|(?:turn|switch|shut)(?:ing)? off) (.+)",
    ),
    (
        Verb.PAUSE,
        r"(?:turn|switch|shut)(?:ing)? (.+) off\b(.*)|put (.+) on (?:hold|pause)|make (.+) stop|"
        rf"((?:the |my )?\w+ {NOUN}) off\b(.*)",
    ),
    (Verb.DELETE, r"(?:delet(?:e|ing)|remov(?:e|ing)|erase) (.+)|get rid of (.+) (?:for good|completely|entirely)"),
    (
        Verb.DROP,
        r"(?:cancel|drop|scrap|ditch|dump|toss|trash|bin|wipe|clear|kill|nix|axe|lose|cut|get rid of|take away|"
        rf"forget(?: about)?) (?!.* (?:to|by) {DURATION})(.+)",
    ),
    (
        Verb.DROP,
        rf"(?:skip|exclude) (.*{DAYS}.*)|(.+) (?:should skip|should ?n[o']t {RUNS}) (.*{DAYS})",
    ),
    (
        Verb.EARLIER,
        r"(?:bring|pull) (.+?) (?:forward|in|up)\b(.*)|(?:move|bump) (.+?) up\b(.*)|(?:bring forward|move up|"
        r"shorten|reduce|lower|cut) (.+)",
    ),
    (Verb.ADD, rf"(?:add|include) (.+)|(?:extend|expand|stretch) (.+ {DAYS}.*)|tack (.+)"),
    (
        Verb.LATER,
        r"(?:push|move|set|bump|shift) (.+?) back\b(.*)|(?:delay|postpone|push back|lengthen|extend|increase|"
        r"raise) (.+)",
    ),
    (
        Verb.CHANGE,
        r"(?:chang(?:e|ing)|mov(?:e|ing)|shift|reschedule|update|alter|modify|switch|swap|push|bring|adjust|edit|"
        r"bump|pull|stretch(?= the| my| it)|nudge(?! me)|slide|limit|restrict) (.+)",
    ),
    (Verb.TELL, rf"((?:only |also |start )?(?:{_TELL}|{_TELL_OF_SOMETHING}).*)"),
    (
        Verb.SET,
        rf"(?:set|make|put|get|schedule|(?:have|do)(?=.*(?:{NOUN}|instead|too|{RUNS}|\b(?:it|that)\b))|"
        r"(?:I(?:'d| would)? )?(?:only |also |just )?(?:want|need|(?<!I )like|prefer|rather (?:have|get|"
        r"do))) (?!(?:up|an?|another|new)\b)(.+)|((?:only )?(?:wait|give me) .+)|((?:only |also )?(?:run|fire|"
        r"ring) .+)",
    ),
    (
        Verb.SET,
        r"(.+) (?:should|needs to|has to|ought to|would (?:work|be) better) (.+)|(?:can|could|how about|"
        r"what about) ((?:the|my|it)\b.+|.+ be .+)",
    ),
)

_ROLE = (
    r"(?:(?P<drop>(?:except|but not|but|not(?= on)|apart from|other than|excluding|minus|without|skips?|"
    r"exclude)(?: for)? )|(?P<old>(?:from|instead of|rather than|not) )|(?P<only>(?:only|just) )|"
    r"(?P<also>(?:also|plus|includes?|including) )|(?P<new>(?:to|for|into|until) |(?:->|→) ?))?(?P<at>(?:at|on|"
    r"every|each|during|after|by|over|around)(?: around| about| the| both)? |the (?=week))?"
)
_END = r"(?![\w'/:-])"
_BARE_HOUR = rf"(?(old)|(?(new)|(?(at)|(?:(?<=it )|(?=[0-9]+(?: instead|,? not |$)))))){HOUR}"
LEXICON = (
    (Sort.INSTEAD, r"instead(?! of)\b"),
    (Sort.HENCEFORTH, rf"(?:{HENCEFORTH}|now)\b"),
    (
        Sort.FOR_NOW,
        r"(?:for (?:now|a (?:while|bit)|the (?:time being|moment))|temporarily|until (?:further notice|"
        r"I say (?:so|otherwise)))\b",
    ),
    (Sort.DURATION, rf"{_ROLE}(?P<core>{DURATION})"),
    (Sort.DURATION, rf"(?P<old>from )(?P<core>{HOUR})(?= to {DURATION})"),
    (Sort.CLOCK, rf"(?P<old>from )(?P<core>{HOUR})(?= to )"),
    (
        Sort.CLOCK,
        rf"{_ROLE}(?P<core>(?:(?:12 )?(?:noon|midday|midnight)|{CLOCK}|{_BARE_HOUR})(?: in the (?:{PART})|"
        rf" at night)?){_END}",
    ),
    (Sort.DAYS, rf"(?<!to run )(?<!runs )(?<!to )(?P<old>from )(?P<core>{DAY})(?= to {DAY})"),
    (
        Sort.DAYS,
        rf"{_ROLE}(?P<core>{DAYS}|every ?day|(?<=every )day|daily|all week(?: long)?|(?:every|each) (?:single day|"
        r"day of the week|night|morning|evening)|nightly|"
        rf"(?:seven|7) days a week)(?: (?:{PART})s?)?(?P<only_> only)?(?P<also_> too| as well(?! as))?{_END}",
    ),
    (
        Sort.QUIET,
        r"(?:(?:been |go |gone )?(?:silent|quiet|inactive|idle)|silence|inactivity|check(?:ing)?[- ]?(?:ins?|up)|"
        r"check(?:ing)?(?= on me)|(?:haven't|don't|not|without) (?:messag|text|writ|repl|talk|respond|hear)\w*|"
        r"(?:without|no) (?:a )?(?:message|repl|response)\w*)\b",
    ),
    (Sort.NOUN, rf"(?:{NOUN}|{_TELL}|ping|prompt|nag|(?<=\w )(?:one|thing))s?(?:'s)?\b"),
    (Sort.PRONOUN, r"(?:it|that|this|them)\b(?! (?:week|month|year|morning|evening|afternoon|\w+day|time))"),
    (Sort.PART, r"(?:time|days?|schedule)\b"),
    (Sort.ONLY, r"(?:only|just)\b"),
    (Sort.ALSO, r"(?:also|too|as well(?: as)?|in addition(?: to)?)\b"),
    (Sort.AGAIN, r"again\b"),
    (Sort.NOT, r"(?:not|doesn't|does not|won't|never|no longer|stops?)\b"),
    (Sort.LATER, r"(?:later|longer)\b"),
    (Sort.EARLIER, r"(?:earlier|sooner|shorter)\b"),
    (
        Sort.FILLER,
        rf"(?:{RUNS}|go(?:ing)? off|the|my|an?|to|for|of|from|on|in|with|me|you|about|so|up|called|named|any ?more|"
        r"completely|entirely|altogether|permanently|good|please|whole|waits?|before|after|when|until|till|pls|plz|"
        r"really|actually|exactly|sharp|both|please|already|forever|at all|anyway|though|current|usual|normal|old|"
        r"same|just|like|than|bit|little|also|now|if(?= I(?:'m|'ve)? (?:haven't|been|go|quiet|silent))|"
        r"I(?:'m|'ve)?|threshold|timer|timeout|length|delay)(?![\w'-])",
    ),
)
