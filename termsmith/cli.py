"""The `termsmith` command."""

import click

from termsmith import __version__
from termsmith.commands import (
    adjudicating,
    aligning,
    backups,
    consistency,
    crawling,
    extracting,
    figures,
    files,
    people,
    processes,
    releases,
    rounds,
    term_lists,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="termsmith")
def main() -> None:
    """From raw abstracts to a gold corpus of terms.

    Data lives in TERMSMITH_HOME. Exit status: 0 for success, 1 for refused input, 2 for a wrong call.
    """


_MODULES = [adjudicating, aligning, backups, consistency, crawling, extracting, figures, files]
_MODULES += [people, processes, releases, rounds, term_lists]

for _module in _MODULES:
    for _command in _module.COMMANDS:
        main.add_command(_command)
