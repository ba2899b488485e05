"""exact vectors: small cases with exact answers."""

import json

import click

from exact.cli.output import echo, writable


@click.command("vectors")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("-o", "--output", "path", metavar="FILE", help="Write the JSON to this file.")
@click.option("--schema", "as_schema", is_flag=True, help="Give the vectors' JSON Schema instead.")
def command(as_json: bool, path: str | None, as_schema: bool) -> None:
    """List or write test vectors: small cases with exact answers.

    \b
    Examples:
      exact vectors --output vectors.json
      exact vectors --schema
    """
    from exact.reports.vectors import schema, summary, vectors
    from exact.runtime.atomic import write_text

    target = writable(path)
    document = schema() if as_schema else vectors()
    text = json.dumps(document, indent=2 if as_schema else None)
    if target:
        write_text(target, text + "\n")
    if as_json or (as_schema and not target):
        echo(text)
    else:
        echo(f"Wrote {target}." if target else summary(document).text())
