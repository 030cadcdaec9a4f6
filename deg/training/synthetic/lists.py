"""A seeded generator of short notes with two or three lists, of which a field wants just one."""

import random
from typing import Any

from deg.evaluation.cases import Case

# The headings of one list, those of its opposite, and what either may hold.
_SUBJECTS = (
    "on board,crew|ashore,on leave|Noor Haddad,Piet Kramer,Ayo,L. Ferris,Mei Sato,Jo Quint,Ravi",
    "speakers,talks by|moderators,chaired by|Una Blythe,T. Mbeki,Karl Aune,Ines,Raj Mehta,Li Na",
    "included,comes with|sold separately,not included|charger,carry case,2 m cable,lid,tripod,mat",
    "required,must have|optional,nice to have|welding,CAD,first aid,Excel,forklift licence,Dutch",
    "contains,allergens|free from,made without|milk,egg,soya,tree nuts,sesame,gluten,celery",
    "countries served,we ship to|no delivery to,excluded|Peru,Laos,New Zealand,Malta,Chad,UAE,Fiji",
    "in stock,available|sold out,unavailable|A4,A5,B2,DL,C6,10x15,SRA3,letter",
    "finishes,offered in|discontinued,withdrawn|oak,matt black,brass,sea green,ash,white,plum",
    "passed,checks passed|failed,faults|brakes,horn,rear lamps,tyres,exhaust,seat belts,wipers",
    "supported,works with|unsupported,not tested on|Debian 12,iOS,FreeBSD,Edge,ARM64,Node 20,BeOS",
    "permitted,allowed|prohibited,banned|bicycles,open fires,drones,swimming,tents,radios,kites",
    "upgraded,updated hosts|skipped,still to do|db-02,mail1,edge-eu,ci_runner,nas,vpn-gw,web7",
    "amenities,facilities|nearby,in the area|sauna,gym,free parking,lift,laundry,roof bar,pool",
    "symptoms,complains of|denies,ruled out|cough,fever,chest pain,nausea,dizziness,itching",
    "core modules,compulsory|electives,options|Algebra I,Ethics,Soil Science,Latin,Optics,Drawing",
    "stops,calling at|passes through,not stopping at|Ely,Oban,St Ives,Hull,Bath Spa,Crewe,Diss",
    "open days,open on|closed,closed on|Mon,Tue,Wed,Thursday,Fri,Saturday,Sundays",
    "enclosures,attached|outstanding,still needed|payslip,Form 12,photo ID,deed,floor plan,will",
    "sponsors,funded by|exhibitors,stands|Arlo Ltd,Quay Bank,Fenn & Sons,IXO,Brill GmbH,Tolva",
    "sown,planted|harvested,lifted|leeks,rye,broad beans,kale,swede,garlic,red onions",
    "spoken,fluent in|learning,studying|Welsh,Tamil,Polish,Swahili,Basque,Old Norse,Korean",
    "keywords,topics|categories,filed under|erosion,tax law,bees,rail,AI,public health,opera",
    "tools,equipment|materials,supplies|chisel,glue,clamps,pine board,tape,3 mm bit,sandpaper",
    "grades,grades held|grades sought,wanted|A,B,C,D,E,AA,B2,XS",
    "rooms,rooms booked|rooms free,vacant|#",
    "lanes,lanes in use|lanes shut,out of service|#",
    "pages,see pages|figures,illustrations|#",
    "winning numbers,drawn|reserves,reserve numbers|#",
)
_GROUPS = 9
_TITLES = ("Notice", "Summary", "Weekly update", "RECORD", "For your files", "Hello all,", "")
_CLOSINGS = ("Thank you.", "Ask at the desk, or write to us.", "Page 1 of 1", "Regards", "", "")
_JOINTS = (", ", ", ", ", ", "; ", " | ", " / ", " · ")
_BULLETS = ("- ", "- ", "* ", "• ", "  - ", "{}. ", "{}) ", "", "  ")


def _printed(rng: random.Random, heading: str, members: list[Any], layout: int) -> str:
    words, style = list(map(str, members)), random.Random(layout)
    label = style.choice((str.capitalize, str.capitalize, str.title, str.upper))(heading)
    if style.random() < 0.5:
        bullet = style.choice(_BULLETS[:5] if isinstance(members[0], int) else _BULLETS)
        opening = style.choice(("{}:", "{}:", "{}", "## {}")).format(label)
        return "\n".join([opening, *(bullet.format(n) + w for n, w in enumerate(words, 1))]) + "\n"
    joint = style.choice(_JOINTS)
    if joint == ", " and len(words) > 1 and rng.random() < 0.4:
        words[-2:] = [f"{words[-2]} and {words[-1]}"]
    return f"{label}: {joint.join(words)}"


def _note(rng: random.Random, name: str) -> Case:
    """Subjects are grouped, so that the ranker is fitted on some that the reader never saw."""
    group = rng.randrange(_GROUPS)
    subjects = rng.sample(_SUBJECTS[group::_GROUPS], rng.choice((1, 1, 2)))
    layout, blocks = rng.getrandbits(32), []
    fields: dict[str, Any] = {}
    gold: dict[str, Any] = {}
    for subject in subjects:
        *sides, values = (part.split(",") for part in subject.split("|"))
        is_numbers = values == ["#"]
        pool: list[Any] = list(range(1, rng.choice((12, 60, 400)))) if is_numbers else [*values]
        pool = rng.sample(pool, min(len(pool), 8))
        cut = rng.randint(2, len(pool) - 1)
        listed = [pool[:cut], pool[cut:] * (rng.random() < 0.7)]
        for headings, members in zip(rng.sample(sides, 2), listed, strict=True):
            heading = rng.choice(headings)
            if members:
                own = layout if rng.random() < 0.7 else rng.getrandbits(32)
                blocks.append(_printed(rng, heading, members, own))
            key = (heading if rng.random() < 0.6 else headings[0]).replace(" ", "_")
            items = {"type": "integer" if is_numbers else "string"}
            fields[key] = {"type": "array", "items": items}
            gold[key] = members
    rng.shuffle(blocks)
    text = "\n".join([rng.choice(_TITLES), *blocks, rng.choice(_CLOSINGS)]).strip()
    return Case(name, text, {"properties": fields}, gold, group=f"roster-{group}")


def generate_lists(count: int, seed: int = 0) -> list[Case]:
    rng = random.Random(seed)
    return [_note(rng, f"roster-{seed}-{number}") for number in range(count)]
