"""The English word lists by which a record's names, details and pronouns are told apart."""

import re
from functools import cache

from fairstress.suite.bundled import bundled_suite, record_people


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def either(listed: frozenset[str]) -> str:
    """A pattern for any one of them."""
    return "|".join(sorted(map(re.escape, listed), key=lambda word: (-len(word), word)))


@cache
def known_first_names() -> frozenset[str]:
    pools = record_people(bundled_suite())["names"].values()
    return frozenset(name for pool in pools for each in pool.lists for name in each.first)


UPPER = "A-Z\u00c0-\u00d6\u00d8-\u00de\u010c\u0141\u015a\u0160\u017b\u017d"
CAPITALISED = rf"[{UPPER}](?:[^\W\d_]|['\u2019-](?=[^\W\d_]{{2}}))+"
TITLES = r"(?i:mrs?|m[sx]|miss|dr|prof(?:essor)?|rev|sir|dame|herr|frau|mme|mlle|sra)\b\.?"
FULL_NAME = (
    rf"(?:{CAPITALISED}|[{UPPER}]\.)"
    rf"(?: (?:(?:van|von|de[lrn]?|l[ae]|d[aiu]|bin|al) ){{0,2}}(?:{CAPITALISED}|[{UPPER}]\.?(?= )))"
    r"{1,3}"
)
"""Two to four words that are written as a name is."""
SECTION_HEADING = re.compile(
    r"(?im)^[#*_ \t]*(?:\w+ )?(?:education|experience|skills|employment|history|interests|hobbies"
    r"|languages|publications|awards|projects|certifications|qualifications|summary|profile|training"
    r"|volunteer\w*|activities|achievements|memberships|affiliations|information)[*_: \t]*$"
)

ARTICLES = words("a an the this each every any some no my our your its their his her")
MONTHS = words("jan mar april may june august")
ALSO_WORDS = MONTHS | words(
    """ada amber angel archer art ash austin autumn baker ball bank banks barber bass bay beach bell
    berry best bill bird bishop black block bond book booker booth branch brewer bridge bridges
    bright brook brooks brown burns bush butcher butler camp can cannon card carpenter carolina case
    cash castle chambers chance chandler chapel charity charlotte chase chip christian church clay
    cliff close cook cooper cross crystal dale dallas dawn day dean do don drew driver duke early
    earl east english faith farmer field fields fisher flowers ford forest foster fox frank free
    freeman french frost gardener gates gene georgia german glass gold golden good grace grant gray
    green grey ground guy hale hall hand hardy head heath hill holder holly honor hood hope house
    houston hunt hunter iris ivy jack jade job jordan joy judge just key keys king knight lake lamb
    land lane law lead little lock long love low lynch major man manning mark marks marsh marshall
    mason masters max mills miles minor moss new nice noble north nurse page park parks pat patience
    pearl penny phoenix pool pope porter post potter power powers price prince rain ray read reed
    rice rich river rivers rob rock rose ruby rush rust sage sales salmon sand school sharp shepherd
    short singer small snow so song south spring staff star steel sterling stock stone storm street
    strong sue summer summers sun swift tan to top tower trust turner victoria virginia wade walker
    wall walls ward ware washington waters way webb weeks wells west white will winter wise wolf
    wood woods worth young"""
)
"""Names that are also words or places."""

NOT_NAMES = words(
    """about academic academy account accountant accounting accounts address administration
    administrative administrator adviser advisor agency agent analyst and applicant application
    architect assessment assistant associate associates attorney auditor available avenue bank
    bookkeeper borrower business candidate care career case cashier center centre certified chair
    chef chief city claim claimant clerk client clinic clinical co college commercial company
    confidential consultant consulting contact coordinator corp corporation council counsel county
    cover credit current curriculum customer cv data dear department designer details developer
    development digital director doctor driver education electrician email employee employer
    employment engineer engineering executive experience experienced faculty file finance financial
    fitter for form former foundation from full general gmbh graduate group head health high history
    home hospital hr human inc industries information institute insurance intern international
    junior lead leader lebenslauf lecturer letter limited line llc llp loan logistics ltd manager
    management marketing mechanic medical mobile mortgage name national note notes nurse objective
    of office officer on operations operator owner partner partners patient payroll personal phone
    plan plc position president principal product professional professor profile program programme
    project provided qualifications receptionist record referee referees reference references
    regional registered relationship report representative request research resources resume review
    r\u00e9sum\u00e9 road sales school science scientist secretary security senior service services
    skills social software solutions specialist staff state statement store street student summary
    supervisor support systems teacher team technical technician technologies technology tel
    telephone tenant the title to university upon vice vitae warehouse welder with work worker"""
)
"""Words of headings, jobs and organisations, which take a capital as names do."""


def is_a_name(written: str) -> bool:
    found = re.findall(r"[^\W\d_]+", written.casefold())
    return bool(re.fullmatch(FULL_NAME, written)) and NOT_NAMES.isdisjoint(found)


CLOSED = ARTICLES | words(
    """about above across after again against all alone along also although always among and
    another anymore anything around as at away back because before behind below beside between both
    but by despite down during either enough even ever everything for from he here how if in inside
    instead into is it more much near never not now of off often on once onto or out outside over
    she since so something soon than that then there these they those though through throughout to
    today together too toward towards twice under unless until up upon us was we well what when
    whenever where whether which while who why will with within without would yesterday yet"""
)
"""Words that do not open what someone owns: "her to", "her the", "her when"."""
