import pytest

from deg.forms.labels import field_from_label, parse_tool_tip, spelled_out, subject_of
from deg.forms.value_types import date_pattern


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("3a. Policy number:", "policy_number"),
        ("(b) Please enter your last name here", "last_name"),
        ("7 Vessel name (as shown on the licence). Do not abbreviate.", "vessel_name"),
        ("Trading name, if different from above", "trading_name"),
        ("POSTAL CODE . . . . . .", "postal_code"),
        ("Was the driver injured?", "driver_injured"),
        ("Date of loss or damage", "date_of_loss"),
        ("Größe", "größe"),
        ("____", "field"),
    ],
)
def test_a_label_gives_a_short_name(label, name):
    assert field_from_label(label)[0] == name


@pytest.mark.parametrize(
    ("tip", "title", "section"),
    [
        ("Part 2. Sponsor. 4. A. Enter the Z I P Code.", "ZIP Code", "Sponsor"),
        (
            "Page 1. Step 1: Personal Information. (a) First name.",
            "First name",
            "Personal Information",
        ),
        ("Licence number. First 3 digits.", "Licence number", ""),
        (
            "Enter Date of Entry. Enter the 2 digit month, 2 digit day and 4 digit year.",
            "Date of Entry",
            "",
        ),
        ("9. Add lines 1 and 8. This is your total income.", "Total income", ""),
        (
            "Enter text: The name of the insurer as it appears on the policy.",
            "Name of the insurer",
            "",
        ),
        ("Enter your surname. Examples of surnames include Berg and van Dam.", "Surname", ""),
        ("Required. Type first name here", "First name", ""),
        ("Pets: Other (specify)", "Pets: Other", ""),
    ],
)
def test_a_tool_tip_gives_its_subject(tip, title, section):
    label = parse_tool_tip(tip)
    assert (label.title, label.section) == (title, section)


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Start date", "date"),
        ("Expiry date (MM/YYYY)", "string"),
        ("Year to date", "string"),
        ("Date and place of birth", "string"),
        ("Time of arrival", "time"),
        ("E-mail", "email"),
        ("Number of children", "number"),
        ("Account number", "string"),
    ],
)
def test_a_label_tells_the_type(label, kind):
    schema = field_from_label(label)[1]
    assert schema.get("format", schema["type"]) == kind


@pytest.mark.parametrize(
    ("hint", "pattern"),
    [
        ("(MM / DD / YYYY)", "MM/dd/yyyy"),
        ("TT.MM.JJJJ", "dd.MM.yyyy"),
        ("JJ/MM/AAAA", "dd/MM/yyyy"),
        ("Day Month Year", "dd/MM/yyyy"),
        ("any day", None),
    ],
)
def test_a_hint_gives_a_date_pattern(hint, pattern):
    assert date_pattern(hint) == pattern


def test_only_words_that_a_person_chose_are_taken_from_a_name():
    names = ["Pt1Line2a_FamilyName[0]", "f1_07[0]", "Text Field 3", "Check Box12"]
    assert [spelled_out(name) for name in names] == ["Family Name", "", "", ""]


def test_a_heading_gives_its_subject():
    assert subject_of("Part II. Information about the landlord") == "landlord"
