"""The index gets new columns. It is a cache, so it is made anew, and fills itself again."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("adjudicate", "0001_initial"),
        ("annotate", "0001_initial"),
    ]

    operations = [
        *(migrations.DeleteModel(name) for name in ("Likeness", "Listed", "Mention", "Tally")),
        migrations.CreateModel(
            name="Listed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=14)),
                ("state", models.CharField(max_length=10)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("classes", models.TextField()),
                ("sides", models.TextField()),
                ("silent", models.TextField()),
                ("shape", models.CharField(max_length=30)),
                ("overruled", models.TextField()),
                ("rule", models.CharField(max_length=60)),
                ("comments", models.PositiveIntegerField()),
                ("form", models.TextField()),
                ("signature", models.CharField(max_length=16)),
                ("line", models.JSONField()),
                (
                    "entry",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.rounddocument",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Likeness",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("is_open", models.BooleanField()),
                ("gist", models.CharField(max_length=70)),
                ("form", models.TextField()),
                ("label", models.CharField(max_length=60)),
                (
                    "entry",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.rounddocument",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.round",
                    ),
                ),
                (
                    "listed",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="likenesses",
                        to="adjudicate.listed",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("form", models.TextField()),
                ("label", models.CharField(max_length=60)),
                ("sides", models.TextField()),
                ("is_agreed", models.BooleanField()),
                ("settled", models.CharField(max_length=100)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.rounddocument",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="annotate.rounddocument",
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("sides", models.PositiveIntegerField()),
                ("total", models.PositiveIntegerField()),
                ("open", models.PositiveIntegerField()),
                ("open_identification", models.PositiveIntegerField()),
                ("open_class", models.PositiveIntegerField()),
                ("open_boundary", models.PositiveIntegerField()),
                ("deferred", models.PositiveIntegerField()),
                ("undecided", models.PositiveIntegerField()),
                ("is_reviewed", models.BooleanField()),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.round",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="listed",
            index=models.Index(
                condition=models.Q(("state__in", ("open", "returned", "deferred"))),
                fields=["round", "shape", "entry", "id"],
                name="open_conflicts_by_shape",
            ),
        ),
        migrations.AddIndex(
            model_name="listed",
            index=models.Index(
                fields=["round", "entry", "start", "id", "state", "kind", "year", "shape", "classes", "form"],
                name="conflicts_in_order",
            ),
        ),
        migrations.AddIndex(
            model_name="listed",
            index=models.Index(
                condition=models.Q(("rule__gt", "")),
                fields=["round", "rule", "state", "entry"],
                name="conflicts_by_rule",
            ),
        ),
        migrations.AddIndex(
            model_name="listed",
            index=models.Index(
                condition=models.Q(("comments__gt", 0)),
                fields=["round", "entry", "start"],
                name="conflicts_discussed",
            ),
        ),
        migrations.AddIndex(
            model_name="likeness",
            index=models.Index(
                fields=["round", "is_open", "key", "gist", "listed", "entry"], name="patterns"
            ),
        ),
        migrations.AddIndex(
            model_name="likeness",
            index=models.Index(
                condition=models.Q(("form__gt", "")),
                fields=["round", "form", "label", "is_open"],
                name="patterns_by_form",
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(
                fields=["round", "form", "label", "is_agreed", "sides", "entry"], name="mentions_by_form"
            ),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["round", "entry"], name="tallies_in_order"),
        ),
    ]
