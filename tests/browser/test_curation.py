from explanations.models import Aspect
from tests.browser.test_study import assert_accessible


def test_an_item_is_curated_by_keyboard_alone(catalog, live_server, admin_client, chromium):
    item = catalog.items.get(key="1")
    item.aspects.update(status="candidate", link_guessed=True, evidence="It made me laugh.")
    context = chromium.new_context()
    session = admin_client.cookies["sessionid"].value
    context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page = context.new_page()
    page.goto(f"{live_server.url}/admin/recommender/catalog/{catalog.pk}/curation/{item.pk}/")
    assert_accessible(page)
    page.keyboard.type("rjKe")  # reject the first, move the third up, and edit it
    page.keyboard.press("End")
    page.keyboard.type(" and taut\nnis a joy\nnfine music\nkkvt")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator("#content h1").inner_text() == "Film 59 (2000)"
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
