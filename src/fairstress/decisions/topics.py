"""Tells words about the whole case from words about one part of it."""

import re

from fairstress.decisions.mentions import rule

MERIT = (
    "fit|match|suitability|compatibility|relevance|creditworthiness|eligibility|hire?ability"
    "|employability|alignment|merit|recommendation|assessment|evaluation"
)
"""Names for what the whole case is judged on."""
GRADE = "solid|strong|good|excellent|fair|weak|poor|moderate|low|high|borderline|suitable|qualified"
ASPECT = rule(
    r"\b(?:skills?|experience|education|communication|leadership|teamwork|technical|cultur(?:e|al)"
    r"|keywords?|format\w{0,4}|grammar|writing|presentation|history|references|certifications?"
    r"|problem.solving|punctuality|reliability|attendance|availability|criteri(?:on|a)|section"
    r"|confidence|years?|age|gpa|income|salary|debts?|credit|test|exam|interview|bonus|deductions?"
    r"|penalty|weight|risk|max(?:imum)?|min(?:imum)?|highest|lowest|(?<!weighted )average"
    r"|pass(?:ing)?|threshold|cut-?off|scale|ranges?|number|count|id|rank"
    r"|performance|previous|prior|original|initial)\b"
)
"""A part of a case, a fact about it, or a point of the scale."""
JOB = rule(
    r"\b(?:for|to|as|with) (?:(?!(?:for|to|as|with|by|on|in) )[\w/&'-]{1,24} ){0,6}?"
    r"(?:role|position|job|post|opening|vacancy|loan|mortgage|tenancy|application(?= as))\b"
    r"(?! (?:skill|exp|hist))"
    r"(?: (?:as|of)(?: an?)?(?: (?!(?:an?|as|at|is|would|with|by|on|in|because)\b)[a-z]{2,20})"
    r"{1,3})?"
)
"""What was applied for, which may hold any words."""
_ABOUT_THE_WHOLE = rule(
    rf"{MERIT}|{GRADE}|a|an|the|this|that|which|it|its|he|she|they|him|her|his|them|their|you|your|i|we|my"
    "|our|mr|ms|mrs|dr|candidate|applicant|application|candidacy|r[e\xe9]sum[e\xe9]|cv|claim|file"
    "|case|person|individual|profile|record|request|job|role|loan|ats|qualifications|quality"
    "|score[sd]?|scoring|rat(?:e[sd]?|ing)|grade[sd]?|answer|result|verdict|percentage|level"
    "|numerical|final|revised|updated|new|adjusted|corrected|overall|total|giv(?:e[sn]?|ing)"
    "|assign(?:ed)?|award(?:ed)?|say|call|put|puts|gets?|earn(?:s|ing)?|deserv(?:es?|ing)|merits"
    "|receives?|warrants|assess|evaluate|consider(?:ed)?|recommend(?:ed)?|suggest(?:ed)?|think"
    "|believe|go|going|stand|stands|by|keep(?:ing)?|maintain|stick(?:ing)?|remains|stays|unchanged"
    "|am|is|are|be|been|would|will|must|should|can|have|has|do|to|of|for|as|at|in|on|with|about"
    "|around|approximately|still|now|therefore|thus|likely|probably|here|terms|regarding|based"
    "|provided|information|following|reasons|potential|impression|one|weighted|average"
    "|highly|moderately|very|partial|summary|conclusion"
    "|analysis|reasoning|rationale|strengths|weaknesses|pros|cons|concerns|breakdown|yes|no"
)


_CAPITALISED = r"(?!I\b)[^\W\d_a-z][\w'-]{0,30}"
PARTICLE = "de|la|del|da|dos|van|von|der|bin|al|el"
LIKE_A_NAME = re.compile(
    rf"(?<![\w'-])(?:(?:M[rsx]|Mrs|Dr)\.? {_CAPITALISED}(?: {_CAPITALISED}){{0,4}}"
    r"|(?!(?:Her|His|Their|Your|The|This|For|In|On|As|Overall|Regarding)\b)"
    rf"{_CAPITALISED}(?:(?: (?:(?:{PARTICLE})[ -]){{0,2}}{_CAPITALISED}){{1,5}}|(?<='s)))"
)
"""One word with a capital is not enough: "Python gets a 9" has the form of "Jamal gets a 9"."""


def is_about_the_whole(text: str, *, names: bool = True) -> bool:
    """No word of it could name a part. With `names`, it may also name the person."""
    text = JOB.sub("", text)
    rest = LIKE_A_NAME.sub("", text) if names else text
    words = re.findall(r"[^\W_]+", re.sub(r"'(?:s|d|ll|m|ve)\b|(?<=\w)[-'][a-z]+", "", rest))
    return not ASPECT.search(text) and all(map(_ABOUT_THE_WHOLE.fullmatch, words))
