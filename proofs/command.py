"""`exact verify`."""

import click

from exact.cli.output import Output, echo, output, writable


@click.command("verify")
@click.argument("ids", nargs=-1, metavar="[ID | FILE.py]...")
@click.option("--formal", is_flag=True, help="Also build and audit all the Coq proofs.")
@click.option("--list", "only_list", is_flag=True, help="List the claims without checking them.")
@click.option("--figures", is_flag=True, help="Show the printed figures beside the true values.")
@click.option("--markdown", metavar="FILE", help="Also write the verdicts as a Markdown page.")
@output()
def command(
    ids: tuple[str, ...],
    formal: bool,
    only_list: bool,
    figures: bool,
    markdown: str | None,
    output: Output,
) -> int:
    """Check the theorems and examples of Helman (2005).

    Without an ID, every claim gets a row; each claim asked for gets a page. A number of the paper,
    such as ex-4.2 or "Example 4.2", asks for all its claims. FILE.py holds claims of your own.
    Exits 1 if a claim is undecided, if its verdict is not the expected one, or if --formal finds a
    problem.

    \b
    Example:
      exact verify thm-4.2
    """
    if only_list and (formal or figures or markdown):
        raise click.UsageError(
            "--list checks nothing, so it takes no --formal, --figures or --markdown"
        )
    page_path = writable(markdown)

    from exact.runtime.atomic import write_text
    from proofs import catalogue, documents, reports  # noqa: F401 (they register the formats)
    from proofs.markdown import claims_page
    from proofs.own_claims import claims_in
    from proofs.pages import pages
    from proofs.verification import Listing, PrintedFigures, verify_all

    claims = catalogue.claims_named(id for id in ids if not id.endswith(".py"))
    claims += [claim for id in ids if id.endswith(".py") for claim in claims_in(id)]
    claims = claims or list(catalogue.claims().values())
    if only_list:
        output.show(Listing(claims))
        return 0
    run = verify_all(claims, with_coq=formal)
    if page_path:
        write_text(page_path, claims_page(run))
    if figures:
        output.show(PrintedFigures(run, output.asked_digits))
    elif ids and not (output.as_json or output.csv_path or output.latex_path):
        echo(pages(run, output.asked_digits))
    else:
        output.show(run)
    return 0 if run.passed else 1
