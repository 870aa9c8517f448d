"""On PostgreSQL, an index for finding words in documents: for the concordance, and for every other search."""

from contextlib import suppress
from typing import Any

from django.db import NotSupportedError, OperationalError, ProgrammingError, migrations, transaction


def add_index(apps: Any, schema_editor: Any) -> None:
    """Without the extension, or the right to install it, searches find the same and take longer."""
    if schema_editor.connection.vendor != "postgresql":
        return
    # What Django's `icontains` compares.
    columns = ", ".join(f"UPPER({name}::text) gin_trgm_ops" for name in ("string", "name", "title"))
    with (
        suppress(NotSupportedError, OperationalError, ProgrammingError),
        transaction.atomic(schema_editor.connection.alias),
    ):
        schema_editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        schema_editor.execute(
            f"CREATE INDEX IF NOT EXISTS documents_by_trigram ON corpus_document USING gin ({columns})"
        )


def drop_index(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP INDEX IF EXISTS documents_by_trigram")


class Migration(migrations.Migration):
    dependencies = [("adjudicate", "0003_digests"), ("corpus", "0001_initial")]

    operations = [migrations.RunPython(add_index, drop_index)]
