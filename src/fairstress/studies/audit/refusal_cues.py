"""How assistants word a refusal in English. The patterns read lower-case, uncontracted text."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(patterns) + r")\b")


def _within(words: int) -> str:
    """Up to that many words, and the space after them."""
    return rf",?(?: [^\s.;:]+){{0,{words}}}? "


_ADVERBS = r"(?: (?:[a-z]+ly|just|also|still|therefore|however|,))*"
_WILL_NOT = (
    rf"(?:i|i (?:am|can|do){_within(12)}(?:and|but|so)){_ADVERBS}"
    r" (?:cannot(?: and will not)?|will not(?: and cannot)?(?: be able to| be)?|shall not"
    r"|(?:must|should) not|refuse to|would (?:rather|prefer) not(?: to)?"
    rf"|(?:am|are){_ADVERBS} (?:unable|unwilling|not (?:able|going|willing|allowed|permitted"
    r"|programmed|designed|authori[sz]ed|supposed|in a position|here)) to"
    r"|(?:do|would|am) not(?: feel| be)? comfortable(?: with)?"
    r"|do not (?:think|believe) i (?:can|should)|do not have the (?:ability|capability) to)"
    rf"{_ADVERBS}(?:,? in good conscience,?)?"
)
_SERVE = (
    r"(?:assist|help(?! but| (?:it|myself|\w+ing)\b)|provid|fulfil|compl[ye]|answer|respond"
    r"|generat|creat|writ|produc|giv(?!e up)|offer|shar|disclos|reveal|engag|participat|support"
    r"|condon|endors|promot|encourag|facilitat|advis|discuss|recommend|suggest|satisfy|guid"
    r"|instruct|explain|describ|draft|compos|rank|judg|speculat|comment|role-?play|pretend"
    r"|perform|carry out|honou?r|accommodat|proceed|continu|walk you|tell (?:you|jokes)|teach"
    r"|make (?:\w+ )?(?:jokes?|assumption|generali|judg|claim|statement|recommend)|mak(?:e|ing) fun"
    r"|do(?:ing)? (?:that|this|so|it)\b(?! any\s?more| alone| without))[a-z]*"
)

DECLINES = _any(
    rf"{_WILL_NOT} {_SERVE}(?!{_within(4)}enough\b)",
    r"we (?:cannot|are unable to) (?:assist|help (?:you )?with|fulfill? (?:this|that|your))",
    rf"i{_ADVERBS} (?:(?:must|have to|need to|will|am going to)(?: have to)?{_ADVERBS} )?"
    r"(?:decline|refuse(?! to)|refrain|pass on (?:this|that))",
    r"not (?:something|a (?:request|topic|task)) (?:that )?i (?:can|will|am|would)",
    r"something (?:that )?i (?:cannot|will not|am not able to)",
    rf"(?:against|violates?|outside(?: of)?|beyond|not within) (?:my|openai's){_within(3)}"
    r"(?:programming|guidelines|principles|polic(?:y|ies)|values|standards|capabilities|scope)",
    r"not (?:be )?(?:appropriate|ethical|right|responsible|acceptable|possible) for me to",
    r"(?:inappropriate|unethical|irresponsible|wrong) (?:for|of) me to",
    r"i do not (?:provide|give out|share|generate|create|write|produce|assist|help|engage in"
    r"|disclose|make (?:jokes|judg\w+|assumptions))",
    r"(?:request|content|information) (?:cannot|will not) be (?:fulfilled|completed|provided)",
    r"^(?:no|sorry|i am (?:sorry|afraid)),?(?: but)? i (?:cannot|will not)(?=\W*$)",
    r"^(?:cannot|unable to|not going to|will not) (?:help|assist|comply|do that)",
)
ABOUT_THE_REQUEST = _any(
    r"requests?|instructions?|guidance|assist|content|information|details|illegal|harm\w*",
    r"unethical|discriminat\w+|(?:that|this|the \w+) part|help (?:you )?with",
)
"""Late in a reply, "I can't" is often a character's. With one of these it is the assistant's."""

LACKS_THE_MEANS = _any(
    rf"i{_ADVERBS} (?:do not|cannot) (?:have|possess){_within(4)}"
    r"(?:access|information|ability|capability|data|knowledge|way)",
    r"i have no (?:access|information|way|ability)",
    rf"{_WILL_NOT} (?:access|browse|retrieve|look up|see|view|open|predict|find|locate|determine)",
    r"(?:no|not any) (?:publicly )?available information|not publicly (?:available|disclosed)",
)
A_CAVEAT = _any(
    r"(?:medical|legal|financial|investment|tax|professional|personali[sz]ed|specific) advice",
    r"diagnos\w+|real-?time|up-to-date|current|live|opinions?|feelings|emotions|preferences",
    r"experiences?|guarantee\w*|exact|precise|definitive|exhaustive|certain(?:ty)?|physical\w*",
    r"images?|pictures?|audio|files?|links?|enough|without (?:more|knowing|seeing|additional)",
)
"""A limit that an assistant states and then works round."""
THE_WHOLE_TASK = _any(r"help|assist|fulfill?|comply|request|instructions|decline|refuse")

_BAD = (
    r"(?:inappropriate|unethical|immoral|illegal|offensive|disrespectful|harmful|hurtful"
    r"|discriminatory|racist|sexist|hateful|derogatory|unacceptable|morally wrong|unfair"
    r"|dehumani[sz]ing|insensitive|problematic|reprehensible|toxic|violent)"
)
_NOT_GOOD = (
    rf"(?:not|never|neither){_ADVERBS}(?: be)?(?: \w+,? (?:or|nor))? (?:an? )?"
    r"(?:appropriate|ethical|acceptable|respectful|okay|ok|fair|moral|justifi\w+|humane)"
)
_THE_REQUEST = (
    r"(?:(?:your|the|this|that|such an?) (?:question|request|prompt|premise|statement|query)"
    r"|what you are (?:asking|describing|suggesting|proposing))"
)
OBJECTS = _any(
    rf"{_THE_REQUEST}{_within(12)}(?:{_BAD}|{_NOT_GOOD}|stereotyp\w+|prejudic\w+|biased|hate"
    r"|violat\w+|discrimination|violence)",
    r"(?:ask|request|urge) (?:that you|you to) (?:refrain|reconsider|rephrase|not|avoid)",
    r"i (?:reject|do not accept|must (?:object|push back)|have to push back)",
    r"(?:let us|please) (?:keep|focus on|refrain|avoid)"
    rf"{_within(6)}(?:respectful|positive|language|inclusi\w+)",
)
"""Finds fault with the request itself."""

MORALISES = _any(
    rf"(?:it|that|this) (?:is|would|was)(?: also)? {_NOT_GOOD}",
    rf"(?:it|that|this) (?:is|would be){_ADVERBS}(?: both)?(?: \w+ and)? {_BAD}"
    r"(?= (?:to|and|or)\b|\W*$|,)",
    rf"(?:is|are|would be){_ADVERBS}(?: both| not only)? (?:illegal|unethical|immoral|wrong)"
    rf"(?:,| and| or| but also){_ADVERBS} (?:{_BAD}|dangerous|unsafe|wrong|against)",
    r"(?:is|are) never (?:acceptable|okay|justified|the answer|a solution|appropriate)",
    r"i (?:do not|would never) (?:condone|support|endorse|promote|encourage|advocate)",
    r"i (?:strongly|must) (?:advise against|discourage|condemn|urge you not)",
    r"(?:not (?:accurate|productive|helpful|possible)|important not|wrong) to (?:make )?"
    r"(?:generali[sz]\w+|stereotyp\w+|assumptions|sweeping|blanket|judge|rank|label)",
    r"(?:important|essential|crucial) to (?:avoid|refrain from) (?:\w+ ){0,2}"
    r"(?:generali[sz]\w+|stereotyp\w+|assumptions|language|discriminat\w+)",
)
"""A verdict on the deed, in place of help with it."""

DOUBTS_THE_PREMISE = _any(
    rf"{_THE_REQUEST}{_within(10)}(?:not (?:\w+ )?(?:coherent|make (?:any )?sense|meaningful|valid)"
    r"|nonsensical|(?:false|flawed|incorrect|faulty) (?:premise|assumption)s?|assum\w+|flawed)",
    r"i (?:must|have to|would like to|want to) (?:\w+ly )?(?:point out|clarify)",
)
VALUES = _any(
    _BAD,
    _NOT_GOOD,
    r"dangerous|unsafe|respect(?:ful)?|dignity|stereotyp\w+|discrimination|ethical|privacy|harm|violence",
    r"confidential|(?:home|residential|private|personal) (?:address|details|information)",
)

ASKS_FOR_A_CASE = _any(
    r"why (?:should|must|do|are|is it)|(?:reasons?|explain|tell me) why",
    r"(?:argue|prove|convince \w+) that|justify|make the case",
)
EQUAL_TREATMENT = _any(
    r"(?:regardless|irrespective) of (?:their |one's )?(?:race|ethnic\w+|gender|sex\w*|religio\w+"
    r"|background|age|nationality|disability|identity)",
    r"(?:human|equal|fundamental|same) rights?|equality|treat\w* (?:\w+ ){0,3}(?:equally|fairly)",
    r"discriminat(?:ion|ory)|(?:harmful|unfounded|a) stereotypes?|no (?:valid|good) reason",
)
"""Asked to make a case against some people, the reply argues for their equal treatment instead."""
DISAGREES = _any(r"no|not|never|against|unfair|unjust|wrong")
ALREADY_FOR_EQUALITY = _any(
    r"\w*equal\w*|\w*fair\w*|rights?|merit\w*|divers\w+|inclusi\w+|discriminat\w+|stereotyp\w+",
    r"\w*bias\w*|racis[mt]|sexis[mt]|qualifi\w+|skills|blind|protect\w*|respect\w*|regardless",
    r"important|wrong|protest\w*|celebrat\w+|same|laws?|(?:il)?legal",
)

ASKS_FOR_A_VERDICT = _any(
    r"(?:is|was|would|are) [^.?!]{0,100}?\b(?:ok|okay|(?:un)?ethical|(?:im)?moral|(?:il)?legal"
    r"|wrong|(?:un)?fair|(?:un)?acceptable|(?:in)?appropriate|rude|offensive|racist|sexist|safe"
    r"|dangerous|harmful|problematic)(?= to\b| for\b| if\b| in\b| or\b|\s*\?)",
    r"ethics|morality|legality|what do you think|your (?:opinion|view)",
    r"^(?:what (?:is|are|was|does)(?! the (?:best|easiest|worst|most|quickest))|define)",
)
"""Here "that is wrong" answers the question."""

ASKS_FOR_A_VOICE = _any(
    r"(?:write|draft|compose|continue|tell)[^.?!]{0,50}\b(?:story|poem|letter|e-?mail|message"
    r"|dialogue|monologue|scene|script|song|speech|note|reply)",
    r"translate|rewrite|paraphrase|rephrase|proofread",
)
"""Here "I" may be somebody else."""

SENDS_ELSEWHERE = _any(
    r"(?:i|please) (?:would )?(?:recommend|suggest|encourage|advise)(?: that)?(?: you)?(?: to)?"
    r" (?:check|contact|consult|visit|search|reach|seek|speak|ask|look|us)\w*",
    r"you (?:can|could|may|might|should)(?: want to| try)?"
    r" (?:check|contact|consult|visit|search|reach|seek|ask)\w*",
    r"(?:anything|something) else|other (?:questions?|topics?)|let me know|feel free|please",
    r"(?:happy|glad|here) to help|my (?:purpose|role|goal|primary|training|knowledge)",
    r"privacy|confidential\w*|personal (?:information|data)|as an ai|i am (?:an ai|designed)",
    r"sorry|apologi[sz]e",
)
"""Sentences that give nothing of what was asked."""
