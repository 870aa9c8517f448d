"""Every page, job and export on a large project in PostgreSQL: `python -m benchmarks.scale`."""
