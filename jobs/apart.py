"""One job in a process of its own: `python -m jobs.apart ID`."""

import sys

import django

if __name__ == "__main__":
    django.setup()
    from jobs.outages import waiting_out
    from jobs.running import run

    with waiting_out(f"Job {sys.argv[1]}"):
        run(int(sys.argv[1]))
