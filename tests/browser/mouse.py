def centre(target):
    """The middle of a locator, or an (x, y) pair as it is."""
    if isinstance(target, tuple):
        return target
    target.wait_for()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end, release=True):
    """Drag with the real mouse. Without `release`, the button stays down until `page.mouse.up()`."""
    page.mouse.move(*centre(start))
    page.mouse.down()
    page.mouse.move(*centre(end), steps=8)
    if release:
        page.mouse.up()
