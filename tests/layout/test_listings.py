from deg.layout.listings import Listings
from deg.layout.text_layout import TextLayout


def test_one_lists_lines_do_not_depend_on_the_list_that_asked_before():
    text = "Emma, fine 2\nDracula, fine 4\nAnn Cole owes most\nBo Lind owes least"
    listings, people = Listings(TextLayout(text)), [text.index("Ann"), text.index("Bo ")]
    assert [len(each.starts) for each in listings.around([0, text.index("Dracula")])] == [4]
    assert [each.starts for each in listings.around(people)] == [people]
