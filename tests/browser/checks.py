from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """On a desktop and a small phone, axe-core finds nothing serious and nothing spills sideways."""
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        serious = [
            (violation["id"], [node["html"][:150] for node in violation["nodes"]])
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == [], (page.url, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (page.url, width)
        # What spills out of a fixed bar adds no scrolling.
        lefts = page.locator(".play-bar .btn").evaluate_all("all => all.map(one => one.getBoundingClientRect().left)")
        assert min(lefts, default=0) >= 0, (page.url, width)
