"""A seeded generator of scanned trade forms, whose labels and entries mean nothing to a model.

From these the ranker learns to copy the text beside a label that it does not understand.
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


def _entry(rng: random.Random) -> str:
    number, name = rng.randrange(1, 4000), rng.choice(_NAMES)
    words = rng.sample(_WORDS.split(","), 6)
    small, letter = rng.randrange(1, 99), rng.choice("ABDHKMRTX")
    return rng.choice(
        (
            f"{number} {rng.choice(_UNITS)}",
            f"{small}.{number % 10} {rng.choice(_UNITS)}",
            str(rng.choice((small % 9 + 1, small, number))),
            f"$ {number:,}. {small:02}",
            f"{letter}{small}- {number}",
            f"{small % 12 + 1}/ {small % 28 + 1}/ {small:02}",
            rng.choice((f"{letter}. {name}", f"Ms. {name} (ext. {number})", f"{name}, {words[0]}")),
            rng.choice((words[0], words[0].upper(), words[0].title())),
            f"{words[0].capitalize()} - {words[1]} ({small})",
            f"{words[0].capitalize()}, {words[1]} and {words[2]}. {words[3].capitalize()}.",
        )
    )


def _scanned_form(rng: random.Random, name: str) -> Case:
    labels = {
        f"{rng.choice(_QUALIFIERS.split(','))} {noun}" if rng.random() < 0.75 else noun
        for noun in rng.sample(_NOUNS.split(","), rng.randint(8, 13))
    }
    entries = {label: _entry(rng) * (rng.random() > 0.13) for label in sorted(labels)}
    waiting = rng.sample(list(entries), len(entries))
    case, colon = rng.choice((str, str.upper)), rng.choice((0, 0, 0.5, 1))
    title = rng.choice(_QUALIFIERS.split(",")), rng.choice(("RECORD", "REQUEST", "SHEET"))
    lines = [" ".join(title).upper()]
    while waiting:
        row = [waiting.pop() for _ in range(min(rng.choice((1, 1, 2, 2, 3)), len(waiting)))]
        printed = [case(label) + ":" * (rng.random() < colon) for label in row]
        values = [entries[label] for label in row]
        if len(row) == 1 and len(values[0]) > 30:
            entries[row[0]] += f" {(more := ' '.join(rng.sample(_WORDS.split(','), 3)))}"
            lines += [rng.choice(("  ", "\n")).join((printed[0], values[0])), more]
        elif all(values) and rng.random() < 0.15:
            lines += ["  ".join(printed), "  ".join(values)]
        else:
            lines.append("  ".join(filter(None, sum(zip(printed, values, strict=True), ()))))
    lines += [str(rng.randrange(10**7, 10**8))] * (rng.random() < 0.5)
    asked = rng.sample(list(entries), len(entries) * 4 // 5)
    schema = {"properties": {label: {"type": ["string", "null"]} for label in asked}}
    return Case(name, "\n".join(lines), schema, {label: entries[label] or None for label in asked})


def generate_scanned_forms(count: int, seed: int = 0) -> list[Case]:
    rng = random.Random(seed)
    return [_scanned_form(rng, f"sheet-{seed}-{number}") for number in range(count)]
