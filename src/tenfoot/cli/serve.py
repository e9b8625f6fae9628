"""`tenfoot serve`: the web page."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8010)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def command(port: int, no_browser: bool) -> None:
    """Open Tenfoot as a page in your browser."""
    import uvicorn

    from tenfoot.web.app import create_app

    uvicorn.run(create_app(), port=port, ws="none")
