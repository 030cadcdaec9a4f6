"""A seeded generator of scanned trade forms, whose labels and entries mean nothing to a model.

From these the ranker learns to copy what stands against a label that it does not understand.
"""

import random

from deg.evaluation.cases import Case

_QUALIFIERS = (
    "Inner,Outer,Base,Top,Spool,Liner,Flange,Kiln,Batch,Dock,Hull,Vat,Warp,Grade,Final,Prior,"
    "Unit,Crew,Route,Stock,Seam,Rim,Pilot,Feed,Lot,Yard,Bench,Relief,Spare,Gross,Mill,Area"
)
_NOUNS = (
    "Code,Run,Gauge,Finish,Mix,Rating,Ref.,No.,Class,Load,Issue,Span,Type,Source,Status,Draw,"
    "Maker,Limit,Charge,Period,Desk,Mark,Yield,Basis,Copies,Notes,Action,Reason,Account,Total"
)
_UNITS = ("mm", "m", "kg/ m2", "%", "ctns.", "hrs", "psi", "each", "per case", "g/ l", "sq. ft.")
_NAMES = ("Osei", "Aldous", "Wu Lifen", "Brandt", "Okoro", "Tarn & Hollow", "Pinemoor Works")
_WORDS = (
    "standard,as before,hold for review,north line,attached,see over,plain grey,rework,on loan,"
    "new stock,not required,by road,trial only,open,second shift,per drawing,in part,same"
)


def _entry(chance: random.Random) -> str:
    number, name, words = (
        chance.randrange(1, 4000),
        chance.choice(_NAMES),
        chance.sample(_WORDS.split(","), 6),
    )
    small, letter = chance.randrange(1, 99), chance.choice("ABDHKMRTX")
    return chance.choice(
        (
            f"{number} {chance.choice(_UNITS)}",
            f"{small}.{number % 10} {chance.choice(_UNITS)}",
            str(chance.choice((small % 9 + 1, small, number))),
            f"$ {number:,}. {small:02}",
            f"{letter}{small}- {number}",
            f"{small % 12 + 1}/ {small % 28 + 1}/ {small:02}",
            chance.choice(
                (f"{letter}. {name}", f"Ms. {name} (ext. {number})", f"{name}, {words[0]}")
            ),
            chance.choice((words[0], words[0].upper(), words[0].title())),
            f"{words[0].capitalize()} - {words[1]} ({small})",
            f"{words[0].capitalize()}, {words[1]} and {words[2]}. {words[3].capitalize()}.",
        )
    )


def _sheet(chance: random.Random, name: str) -> Case:
    labels = {
        f"{chance.choice(_QUALIFIERS.split(','))} {noun}" if chance.random() < 0.75 else noun
        for noun in chance.sample(_NOUNS.split(","), chance.randint(8, 13))
    }
    entries = {label: _entry(chance) * (chance.random() > 0.13) for label in sorted(labels)}
    waiting = chance.sample(list(entries), len(entries))
    case, colon = chance.choice((str, str.upper)), chance.choice((0, 0, 0.5, 1))
    title = chance.choice(_QUALIFIERS.split(",")), chance.choice(("RECORD", "REQUEST", "SHEET"))
    lines = [" ".join(title).upper()]
    while waiting:
        row = [waiting.pop() for _ in range(min(chance.choice((1, 1, 2, 2, 3)), len(waiting)))]
        printed = [case(label) + ":" * (chance.random() < colon) for label in row]
        values = [entries[label] for label in row]
        if len(row) == 1 and len(values[0]) > 30:
            entries[row[0]] += f" {(more := ' '.join(chance.sample(_WORDS.split(','), 3)))}"
            lines += [chance.choice(("  ", "\n")).join((printed[0], values[0])), more]
        elif all(values) and chance.random() < 0.15:
            lines += ["  ".join(printed), "  ".join(values)]
        else:
            lines.append("  ".join(filter(None, sum(zip(printed, values, strict=True), ()))))
    lines += [str(chance.randrange(10**7, 10**8))] * (chance.random() < 0.5)
    asked = chance.sample(list(entries), len(entries) * 4 // 5)
    schema = {"properties": {label: {"type": ["string", "null"]} for label in asked}}
    return Case(name, "\n".join(lines), schema, {label: entries[label] or None for label in asked})


def generate_sheets(count: int, seed: int = 0) -> list[Case]:
    chance = random.Random(seed)
    return [_sheet(chance, f"sheet-{seed}-{number}") for number in range(count)]
