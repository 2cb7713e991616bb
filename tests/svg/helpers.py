SQUARE = '<rect x="10" y="10" width="20" height="20" {}/>'
STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'


def square(attributes=""):
    return SQUARE.format(attributes)


def document(body, root='width="40" height="40"'):
    """The body starts on line 2."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f"{root}>\n{body}</svg>"
    )


def styled(sheet, body):
    return f"<style>{sheet}</style>{body}"
