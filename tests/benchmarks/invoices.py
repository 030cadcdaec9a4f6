"""Invoice number, date and total, from PDFs' text layers and from pictures of their pages.

    python tests/benchmarks/invoices.py FOLDER [--cache FOLDER] [--only text|images] [--no-fill]

FOLDER holds NAME.pdf beside NAME.json, as in invoice2data's tests/compare.
"""

import argparse
import hashlib
import io
import json
import time
from pathlib import Path

from PIL import Image

from deg.api import FillError, parse_fill_request
from deg.api.placing import place_response
from deg.documents import Document, read_document, render_page

SCHEMA = {
    "type": "object",
    "properties": {
        "invoice_number": {
            "type": "string",
            "description": "The number that identifies this invoice or receipt",
        },
        "invoice_date": {
            "type": "string",
            "format": "date",
            "description": "The date on which it was issued",
        },
        "total": {"type": "number", "description": "The total amount, including tax"},
    },
    "required": ["invoice_number", "invoice_date", "total"],
}
GOLD_KEYS = {"invoice_number": "invoice_number", "invoice_date": "date", "total": "amount"}


def pictured(document, dpi, cache):
    """The same pages as one TIFF, read by OCR."""
    key = hashlib.sha256(document.source).hexdigest()[:16]
    kept = cache and cache / f"{Path(document.name).stem}-{key}-{dpi}.json"
    if kept and kept.exists():
        return Document.from_dict(json.loads(kept.read_text()))
    rasters = [render_page(document, p.number, round(p.width * dpi / 72)) for p in document.pages]
    first, *rest = (Image.frombytes("RGB", (r.width, r.height), r.data) for r in rasters)
    tiff = io.BytesIO()
    first.save(tiff, "TIFF", save_all=True, append_images=rest)
    started = time.process_time()
    scan = read_document(tiff.getvalue(), name=document.name)
    seconds = (time.process_time() - started) / len(rasters)
    print(f"{document.name}: OCR took {seconds:.1f} CPU-seconds a page", flush=True)
    if kept:
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(scan.to_dict(with_bytes=False)))
    return scan


def count_right(engine, document, gold):
    try:
        response = engine.fill(parse_fill_request({"context": document.text, "schema": SCHEMA}))
    except FillError as error:
        print(f"{document.name}: {error}")
        return 0
    right = 0
    for pointer, answer in place_response(response, document).fields.items():
        wanted = gold[GOLD_KEYS[pointer[1:]]]
        right += answer.value == wanted
        verdict = "right" if answer.value == wanted else f"WRONG, not {wanted!r}"
        found = f"{answer.value!r} ({answer.confidence:.2f})"
        print(f"{document.name:24} {pointer:16} {found:28} {verdict}", flush=True)
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep OCR's output here; empty it to read anew")
    parser.add_argument("--only", choices=("text", "images"))
    parser.add_argument("--dpi", type=int, default=150, help="of the pictures (default: 150)")
    parser.add_argument("--no-fill", action="store_true", help="only print the texts")
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.pdf"))
    if not paths:
        parser.error(f"{args.folder} holds no PDF")
    engine = None
    if not args.no_fill:
        from deg.engine.engine import Engine

        engine = Engine()
    totals = []
    for way in [args.only] if args.only else ["text", "images"]:
        right = 0
        for path in paths:
            document = read_document(path)
            if way == "images":
                document = pictured(document, args.dpi, args.cache)
            if engine is None:
                print(f"===== {path.name} ({way})\n{document.text}", flush=True)
            else:
                gold = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))[0]
                right += count_right(engine, document, gold)
        count = len(GOLD_KEYS) * len(paths)
        totals.append(f"{way}: {right} of {count} right ({right / count:.0%})")
    if engine is not None:
        print(*totals, sep="\n")


if __name__ == "__main__":
    main()
