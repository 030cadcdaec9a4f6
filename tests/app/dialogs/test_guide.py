from PySide6.QtCore import QPoint, QUrl

from deg_app.dialogs.guide import GuideWindow

from ..test_access import check


def test_help_opens_the_guide_with_its_links_pictures_and_search(user):
    user.press("F1")
    guide = user.window.findChild(GuideWindow)
    user.settle()
    check(guide)
    assert guide.view.toPlainText().startswith("Using the window")
    document = guide.view.document()
    assert document.resource(document.ResourceType.ImageResource, QUrl("images/form.png")).width()
    guide.follow(QUrl("exports.md#adding-a-file-again"))
    user.settle()
    assert guide.view.cursorForPosition(QPoint(40, 22)).block().text() == "Adding a file again"
    user.click("Back", guide)
    assert guide.page == "guide.md"
    guide.search.setText("BLAKE3")
    assert guide.page != "guide.md"
    assert guide.view.textCursor().selectedText().upper() == "BLAKE3"
    guide.search.setText("no such words")
    assert "No page has these words." in user.words(guide)
