"""`knowlint lsp`."""

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors always pass it.")
def command() -> int:
    """Run the language server on standard input and output."""
    from knowlint.lsp.main import serve  # pygls takes half a second to load, which --help should not.

    return serve()
