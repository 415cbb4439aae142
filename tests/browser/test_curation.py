import pytest

from explanations.models import Aspect
from tests.browser.accessibility import assert_accessible


@pytest.fixture
def item(catalog):
    catalog.items.get(key="60").aspects.create(sentiment="positive", link="is", text="taut")
    return catalog.items.get(key="1")


@pytest.fixture
def page(item, live_server, admin_client, chromium):
    context = chromium.new_context(base_url=f"{live_server.url}/admin/recommender/")
    session = admin_client.cookies["sessionid"].value
    context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    return context.new_page()


def liked(item):
    return [(str(aspect), aspect.status) for aspect in item.aspects.filter(sentiment="positive")]


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_an_item_is_curated_by_keyboard_alone(item, page):
    item.aspects.update(status="candidate", link_guessed=True, evidence="It made me laugh.")
    page.goto(f"catalog/{item.catalog_id}/curation/{item.pk}/")
    assert_accessible(page)
    page.keyboard.type("rjKe")  # reject the first, move the third up, and edit it
    page.keyboard.press("End")
    page.keyboard.type(" and taut\nnis a joy\nnfine music\nkkvt")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("#content h1").inner_text() == "Film 60 (2000)"
    assert [(str(a), a.status) for a in item.aspects.filter(sentiment="positive")] == [
        ("is witty", "rejected"),
        ("is well paced and taut", "approved"),
        ("has a warm heart", "approved"),
        ("is vivid sets", "candidate"),
        ("is a joy", "approved"),
        ("has fine music", "approved"),
    ]
    assert not Aspect.objects.filter(status="approved", link_guessed=True).exists()
    assert item.aspects.filter(sentiment="negative", status="approved").count() == 4


def test_going_back_and_saving_again_changes_nothing(item, page):
    page.goto(f"catalog/{item.catalog_id}/curation/{item.pk}/")
    page.keyboard.type("rkJnIs very taut.\n")  # reject the first, move it down, and add one
    press(page, "Enter")
    saved = list(item.aspects.values())
    assert liked(item)[1] == ("is witty", "rejected")
    assert liked(item)[-1] == ("is very taut", "approved")
    page.go_back()
    press(page, "Enter")
    assert page.locator("#content h1").inner_text() == "Film 60 (2000)"
    assert list(item.aspects.values()) == saved


def test_an_items_page_cleans_aspects_alike_and_fits_the_window(item, page):
    item.catalog.items.update(synopsis_source="Wikipedia")
    page.goto(f"item/{item.pk}/change/")
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    for first, second in (("Elegant prose", "Has elegant prose."), ("Is very droll.", "Overlong")):
        page.fill("[name=aspects-0-text]", first)
        page.fill("[name=aspects-1-text]", second)
        page.click("[name=_continue]")
        assert "Another aspect has the text" in page.locator(".errorlist").last.inner_text()
    page.fill("[name=aspects-1-text]", "sharp dialogue.")
    page.fill("[name=synopsis]", "In my own words.")
    with page.expect_navigation():
        page.click("[name=_continue]")
    assert [text for text, _ in liked(item)[:2]] == ["is very droll", "has sharp dialogue"]
    assert page.input_value("[name=synopsis_source]") == "researcher"


def test_a_sheet_is_previewed_and_its_conflict_decided(item, page, tmp_path):
    page.goto(f"catalog/{item.catalog_id}/spreadsheets/")
    with page.expect_download() as download:
        page.click("text=aspects.csv")
    sheet = download.value.path().read_text()
    sheet = sheet.replace("\n1,positive,witty,", "\n1,positive,wry,")
    sheet = sheet.replace("\n1,positive,well paced,is,3,approved", "\n1,positive,taut,is,3,reject")
    (tmp_path / "mine.csv").write_text(sheet)
    item.aspects.filter(text="well paced").update(status="candidate")
    page.set_input_files("[name=file]", tmp_path / "mine.csv")
    page.click("text=Show the changes")
    page.check("text=Keep what the catalog has")
    assert "text witty → wry" in page.inner_text("#content table")
    assert_accessible(page)
    with page.expect_navigation():
        page.click("text=Import these changes")
    assert liked(item)[::2] == [("is wry", "approved"), ("is taut", "candidate")]
