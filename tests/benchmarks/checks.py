#!/usr/bin/env python3
"""Fills receipts and invoices without checks and with them: checks.py ../shared/cases"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from deg.engine.engine import Engine
from deg.evaluation.cases import read_cases
from deg.evaluation.figures import figures
from deg.evaluation.marks import mark

RULES = {
    "sum(items.amount) == subtotal": {"items", "subtotal"},
    "cash_paid - change == total": {"cash_paid", "change", "total"},
    "quantity * unit_price == amount": {"quantity", "unit_price", "amount"},
    "sum(line_items.amount) == net_total": {"line_items", "net_total"},
    "net_total + vat_total == gross_total": {"net_total", "vat_total", "gross_total"},
    "due_date >= invoice_date": {"due_date", "invoice_date"},
    "iban(iban)": {"iban"},
    "vat(seller_vat_id)": {"seller_vat_id"},
    "vat(buyer_vat_id)": {"buyer_vat_id"},
}


def with_checks(schema):
    """Each object gets the rules whose fields it has."""
    if "items" in schema:
        return schema | {"items": with_checks(schema["items"])}
    fields = {name: with_checks(each) for name, each in schema.get("properties", {}).items()}
    rules = [rule for rule, needed in RULES.items() if needed <= fields.keys()]
    return schema | {"properties": fields, "x-deg-checks": rules} if fields else schema


if __name__ == "__main__":
    engine = Engine()
    for name in ("cord", "zugferd"):
        plain = read_cases(Path(sys.argv[1], f"{name}.jsonl"))
        checked = [replace(case, schema=with_checks(case.schema)) for case in plain]
        for way, cases in (("without checks", plain), ("with checks", checked)):
            responses = [engine.fill(case.request).to_dict() for case in cases]
            found = figures([mark(*pair) for pair in zip(cases, responses, strict=True)])
            passed = Counter(check["passed"] for each in responses for check in each["checks"])
            print(
                f"{name} {way}: F1 {found.f1:.3f}, accepted {found.accepted:.3f}, "
                f"slipped {found.slipped:.3f}; "
                f"{passed[True]} passed, {passed[False]} failed, {passed[None]} null"
            )
