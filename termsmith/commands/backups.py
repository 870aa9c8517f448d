"""Commands that migrate, back up and restore an installation."""

import click

from corpus.wording import counted
from termsmith.commands.edges import reaching_database, say


@click.command()
@reaching_database
def migrate() -> None:
    """Make the database's tables, or bring them up to date, and exit."""
    from termsmith.startup import start_django

    applied = start_django()
    say(f"Applied {counted(applied, 'migration')}." if applied else "The database is up to date.")


COMMANDS = [migrate]
