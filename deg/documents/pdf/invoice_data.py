"""The data that a Factur-X or ZUGFeRD invoice carries as XML, beside its pages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from math import isfinite

from lxml import etree

from deg import limits
from deg.documents.layout.blocks import Block, Cell, Grid, Heading, LabelledValue
from deg.documents.layout.tables import single_spaced
from deg.layout.detection import structure_of
from deg.layout.structure import Structure

_Element = etree._Element
_Value = tuple[str, float | str | None]
"""As it is written, and as a number or a date."""

_WORD = re.compile(r"\w+")
_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument")
_CREDIT_NOTES = ("381", "261", "262", "296", "308", "396")

# Each step is the end of an element's name, which ZUGFeRD 1 and 2 mostly begin differently.
_TOTALS = "Transaction/TradeSettlement/MonetarySummation"
_HEADER = {
    "Invoice number": "ExchangedDocument/ID",
    "Invoice date": "ExchangedDocument/IssueDateTime/DateTimeString",
    "Delivery date": "Transaction/TradeDelivery/SupplyChainEvent/OccurrenceDateTime/DateTimeString",
    "Due date": "Transaction/TradeSettlement/PaymentTerms/DueDateDateTime/DateTimeString",
    "Order number": "Transaction/TradeAgreement/BuyerOrderReferencedDocument/ID",
    "Buyer reference": "Transaction/TradeAgreement/BuyerReference",
    "Payment reference": "Transaction/TradeSettlement/PaymentReference",
    "IBAN": "Transaction/TradeSettlement/PaymentMeans/CreditorFinancialAccount/IBANID",
    "BIC": "Transaction/TradeSettlement/PaymentMeans/CreditorFinancialInstitution/BICID",
    "Currency": "Transaction/TradeSettlement/InvoiceCurrencyCode",
    "Net total": f"{_TOTALS}/TaxBasisTotalAmount",
    "Tax total": f"{_TOTALS}/TaxTotalAmount",
    "Total with tax": f"{_TOTALS}/GrandTotalAmount",
    "Already paid": f"{_TOTALS}/TotalPrepaidAmount",
    "Amount due": f"{_TOTALS}/DuePayableAmount",
}
_ADDRESS = ("LineOne", "LineTwo", "LineThree", "PostcodeCode", "CityName", "CountryID")
_LINE_ITEM = {
    "Item code": "TradeProduct/SellerAssignedID",
    "Description": "TradeProduct/Name",
    "Quantity": "TradeDelivery/BilledQuantity",
    "Unit price": "TradeAgreement/NetPriceProductTradePrice/ChargeAmount",
    "Tax rate %": "TradeSettlement/TradeTax/ApplicablePercent",
    "Line total": "TradeSettlement/MonetarySummation/LineTotalAmount",
}


def invoice_blocks(xml: bytes, printed: str, structure: Structure) -> list[Block]:
    """Nothing for any other XML. `printed` is the text of the pages, which has that structure."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(xml[: limits.MAX_MARKUP_BYTES], parser)
    except etree.LxmlError:
        return []
    if _name(root) not in _ROOTS:
        return []
    values = [*_parties(root), *((label, _value(root, path)) for label, path in _HEADER.items())]
    if _value(root, "ExchangedDocument/TypeCode")[0] in _CREDIT_NOTES:
        values.insert(0, ("Document type", ("Credit note", None)))
    lines = [LabelledValue(label, text, typed) for label, (text, typed) in values if text]
    blocks: list[Block] = [Heading("Electronic invoice data"), *lines] if lines else []
    items = _find(root, "Transaction/TradeLineItem")
    # The same items in two tables would be filled in twice.
    return blocks if _are_printed(items, printed, structure) else [*blocks, "", _line_items(items)]


def _are_printed(items: list[_Element], printed: str, structure: Structure) -> bool:
    """Whether tables hold the name or the line total of most of them."""
    tables = structure_of(printed, structure).tables
    cells = [cell.words(printed).casefold() for table in tables for cell in table.cells]
    words, amounts = set(_WORD.findall(" ".join(cells))), set(map(_digits, cells)) - {""}

    def is_printed(item: _Element) -> bool:
        name, total = (_value(item, _LINE_ITEM[each])[0] for each in ("Description", "Line total"))
        start = _WORD.findall(name.casefold())[:2]
        return _digits(total) in amounts or (bool(start) and words.issuperset(start))

    return 2 * sum(map(is_printed, items)) > len(items)


def _digits(amount: str) -> str:
    """The same for 1.250,50 € and 1250.5."""
    return re.sub(r"\D", "", amount).rstrip("0")


def _parties(root: _Element) -> Iterator[tuple[str, _Value]]:
    for role in ("Seller", "Buyer"):
        for party in _find(root, f"Transaction/TradeAgreement/{role}TradeParty")[:1]:
            yield f"{role} name", (single_spaced(party.findtext("{*}Name") or ""), None)
            *street, code, city, country = (_value(party, f"Address/{n}")[0] for n in _ADDRESS)
            address = ", ".join(filter(None, (*street, f"{code} {city}".strip(), country)))
            yield f"{role} address", (address, None)
            for number in _find(party, "TaxRegistration/ID"):
                kind = "VAT ID" if number.get("schemeID") == "VA" else "tax number"
                yield f"{role} {kind}", (single_spaced(number.text or ""), None)


def _line_items(items: list[_Element]) -> Grid:
    cells: list[Cell] = []
    for column, (header, path) in enumerate(_LINE_ITEM.items()):
        values = enumerate((_value(item, path) for item in items), 1)
        if filled := [
            Cell([text], row, column, typed=typed) for row, (text, typed) in values if text
        ]:
            cells += [Cell([header], 0, column), *filled]
    return Grid(cells, header_rows=1)


def _name(element: _Element) -> str:
    return etree.QName(element).localname


def _find(parent: _Element, path: str) -> list[_Element]:
    found = [parent]
    for step in path.split("/"):
        children = (child for each in found for child in each.iterchildren("{*}*"))
        found = [child for child in children if _name(child).endswith(step)]
    return found


def _value(parent: _Element, path: str) -> _Value:
    text = next((single_spaced(each.text or "") for each in _find(parent, path)), "")
    with suppress(ValueError):
        if path.endswith("DateTimeString") and len(text) == 8:
            day = date.fromisoformat(text).isoformat()
            return day, day
        if path.endswith(("Amount", "Quantity", "Percent")) and isfinite(number := float(text)):
            return text, number
    return text, None
