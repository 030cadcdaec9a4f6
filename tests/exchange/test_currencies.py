import pytest

from deg.exchange.currencies import Currencies


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("Total £[12.50] (€14.00)", "GBP"),
        ("Total [£12.50] (€14.00)", "GBP"),
        ("£5 Summe [1.250,00] €", "EUR"),
        ("£5 Summe [12],- EUR", "EUR"),
        ("£5 Refund (€[12.50])", "EUR"),
        ("£5 Refund -US$ [12]", "USD"),
        ("£5 Revenue [3.2] million euros", "EUR"),
        ("£5 Total CHF    [12.50]", "CHF"),
        ("£5 Total [12.50] ARS", "ARS"),
        ("£5 合計 [1,200]円", "JPY"),
        ("Total $[12] CAD, or £7", "CAD"),
        ("Total $[12]", "$"),
        ("Total $[12], or US$9", "$"),
        ("All prices in AUD.\nTotal $[12]", "AUD"),
        ("EUR [10] GBP 20", "EUR"),
        ("EUR 10 GBP [20]", "GBP"),
        ("[10] EUR 20 GBP", "EUR"),
        ("10 EUR [20] GBP", "GBP"),
        ("10 EUR [20] GBP 30 CHF", None),
        ("Fee £5\nTotal (EUR): [12]", "EUR"),
        ("Item\tGBP\tEUR\nPens\t1\t2\nInk\t3\t[4]", "EUR"),
        ("Item\tNet (£)\tNet (€)\nPens\t1\t2\nInk\t[3]\t4", "GBP"),
        ("Item    Price GBP   Price EUR\nPens         1.00        [2.00]", "EUR"),
        ("Item\tCurrency\tSum\nPens\tGBP\t1\nInk\tEUR\t[4]", "EUR"),
        ("Item\tGBP\nPens\t1\n\nFee €5\nInk\t[4]", None),
        ("Currency\tEUR\nTotal (GBP)\t[12]", "GBP"),
        ("Item\tPaid in\tSum (GBP)\nInk\tEUR\t[4]", "GBP"),
        ("Item   Paid    In GBP\nInk    5 €     [4]", "GBP"),
        ("Total [12] $5 £6", None),
        ("Pens £5\nTotal [12]", "GBP"),
        ("Currency: SEK\nAbout €1\nTotal [12]", "SEK"),
        ("Pens £5\nInk €4\nTotal [12]", None),
        ("Ron and Fr. Ted\nVAT [12]", None),
        ("TOTAL FOR ALL [12]", None),
    ],
)
def test_the_currency_of_an_amount(text, currency):
    span = text.index("["), text.index("]") - 1
    assert Currencies(text.replace("[", "").replace("]", "")).of(span) == currency
