"""`exact verify`."""

import click

from exact.cli.output import Output, echo, output, writable
from exact.cli.running import budgeted


@click.command("verify")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--list", "only_list", is_flag=True, help="List the claims without checking them.")
@click.option("--figures", is_flag=True, help="Show the printed figures beside the true values.")
@click.option("--markdown", metavar="FILE", help="Also write the verdicts as a Markdown page.")
@output()
@budgeted
def command(
    ids: tuple[str, ...], only_list: bool, figures: bool, markdown: str | None, output: Output
) -> int:
    """Check the theorems and examples of Helman (2005).

    Without an ID, every claim gets a row; each ID given gets a page. Exits 1 if a claim is
    undecided, or its verdict is not the expected one.

    \b
    Example:
      exact verify thm-4.2
    """
    if only_list and (figures or markdown):
        raise click.UsageError("--list checks nothing, so it takes no --figures or --markdown")
    page_path = writable(markdown)

    from exact.runtime.atomic import write_text
    from exact.runtime.progress import track
    from proofs import catalogue, reports
    from proofs.markdown import claims_page

    claims = [catalogue.claim_named(id) for id in dict.fromkeys(ids or catalogue.claims())]
    if only_list:
        output.show(
            lambda: reports.listing(claims),
            lambda: {"claims": list(map(reports.claim_json, claims)), "method": "none"},
        )
        return 0
    results = [catalogue.verify(claim.id) for claim in track(claims, "claims")]
    if page_path:
        write_text(page_path, claims_page(results))
    table = reports.figure_table(results, output.asked_digits) if figures else None
    if ids and not (figures or output.as_json or output.csv_path):
        echo("\n\n\n".join(reports.page(result, output.asked_digits) for result in results))
    else:
        output.show(
            lambda: table or reports.summary(results),
            lambda: {"claims": list(map(reports.result_json, results)), "method": "per claim"},
        )
    return 0 if all(result.as_expected for result in results) else 1
