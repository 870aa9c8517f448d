"""Commands that decide conflicts."""

from uuid import uuid4

import click

from corpus.wording import counted
from termsmith.commands.edges import json_option, print_json, progress_bar, round_option, say, with_database


@click.command()
@click.argument("project")
@click.argument("name", metavar="single|majority|at-least:K|prefer:NAME")
@round_option
@click.option("--apply", "applies", is_flag=True, help="Record the decisions. Without it, only count them.")
@json_option
@with_database
def policy(project: str, name: str, round_name: str, applies: bool, as_json: bool) -> None:
    """Preview or apply a policy to the open conflicts."""
    from adjudicate.in_bulk import apply_policy, preview
    from adjudicate.index.building import build_index
    from annotate.rounds import find_round
    from corpus.projects import find_project

    round = find_round(find_project(project), round_name)
    with progress_bar() as progress:
        build_index(round, progress)
        counts = preview(None, round, name).counts
        decided = counts["kept"] + counts["rejected"]
        if applies and decided:
            apply_policy(None, round, uuid4(), name, progress)
    if as_json:
        print_json({fate: counts[fate] for fate in ("kept", "rejected", "left")} | {"applied": applies})
    fates = f"keeps terms in {counted(counts['kept'], 'conflict')}, rejects {counts['rejected']:,}"
    outcome = "It is applied, and can be undone in the browser." if applies else "Add --apply to record that."
    outcome = outcome if decided else "So there is nothing to record."
    say(f"The policy {fates} and leaves {counts['left']:,} open. {outcome}")


COMMANDS = [policy]
