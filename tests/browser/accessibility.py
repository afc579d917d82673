from pathlib import Path

AXE = Path(__file__).parents[2] / "static/node_modules/axe-core/axe.min.js"

FIND_VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(rule => ["serious", "critical"].includes(rule.impact))
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}\\n${node.failureSummary}`))"""


def assert_accessible(page):
    """axe finds nothing serious on the page as it stands, light or dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate(FIND_VIOLATIONS)
        assert not violations, f"In the {scheme} theme:\n" + "\n\n".join(violations)
