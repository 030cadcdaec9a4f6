"""Times opening a PDF form, and saving it 100 times with a value in every field.

    python tests/benchmarks/forms.py [FORM.pdf ...] [--copies N]

Without a file, a form of 160 fields is made. No model is loaded. The first time to open includes
loading the libraries. Times are the processor's, so other programs do not change them much.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))


def made_form():
    from tests.forms.pdf.building import FormBuilder

    form = FormBuilder()
    for number in range(160):
        x, y = 20 + 145 * (number % 4), 20 + 18 * (number // 4)
        form.print(x, y, f"Entry {chr(65 + number // 26)}{chr(97 + number % 26)}:", size=8)
        form.text(f"f{number}", x + 45, y, 90)
    return form.data()


def sample(schema):
    if "properties" in schema:
        return {name: sample(below) for name, below in schema["properties"].items()}
    if "items" in schema:
        return [sample(schema["items"])]
    if "enum" in schema:
        return schema["enum"][-1]
    by_type = {"boolean": True, "number": 12, "date": "2026-03-04", "time": "14:30:00Z"}
    text = "123456789"[: schema.get("maxLength")]
    return by_type.get(schema.get("format", schema["type"]), text)


def measure(name, data, copies):
    started = time.process_time()
    from deg.forms import read_form, write_form

    form = read_form(data, name)
    print(f"{name}: opened in {time.process_time() - started:.2f} s")

    from tests.forms.office.responses import response_with

    response = response_with(sample(form.schema))
    for flatten in (False, True):
        started = time.process_time()
        for _ in range(copies):
            filled = write_form(
                data, form.schema, [response], flatten=flatten, include_doubtful=True
            )
        seconds = time.process_time() - started
        how = "flattened" if flatten else "editable"
        print(f"  {copies} {how}: {seconds:.1f} s, {len(filled.misfits)} values did not fit")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("forms", nargs="*", type=Path)
    parser.add_argument("--copies", type=int, default=100)
    arguments = parser.parse_args()
    given = {path.name: path.read_bytes() for path in arguments.forms}
    for name, data in (given or {"160 fields": made_form()}).items():
        measure(name, data, arguments.copies)
