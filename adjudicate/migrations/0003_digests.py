import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("adjudicate", "0002_index_at_scale"),
        ("annotate", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Digest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.TextField()),
                ("stamp", models.JSONField()),
                ("documents", models.TextField()),
                ("counts", models.JSONField(default=dict)),
                ("is_ready", models.BooleanField(default=False)),
                ("created", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredFinding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("subject", models.TextField()),
                ("card", models.JSONField()),
                ("fixed_at", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="StoredHeadword",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("year", models.PositiveSmallIntegerField()),
                ("rank", models.PositiveIntegerField()),
                ("place", models.PositiveIntegerField()),
                ("form", models.TextField()),
                ("labels", models.TextField()),
                ("headword", models.TextField()),
            ],
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("rule__gt", ""), ("undone", None)),
                fields=["rule", "id"],
                name="decisions_by_rule",
            ),
        ),
        migrations.AddField(
            model_name="digest",
            name="reader",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="digest",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.round"
            ),
        ),
        migrations.AddField(
            model_name="storedfinding",
            name="digest",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="adjudicate.digest"
            ),
        ),
        migrations.AddField(
            model_name="storedheadword",
            name="digest",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="adjudicate.digest",
            ),
        ),
        migrations.AddIndex(
            model_name="storedheadword",
            index=models.Index(fields=["digest", "year", "rank"], name="headwords_by_frequency"),
        ),
        migrations.AddIndex(
            model_name="storedheadword",
            index=models.Index(fields=["digest", "year", "place"], name="headwords_by_alphabet"),
        ),
    ]
