"""A crawl that has ended, made without fetching anything: no worker finds work in it."""

from django.db import transaction

from corpus.text import Block
from terminology.crawling.crawls import start_crawl
from terminology.crawling.plan import Plan
from terminology.crawling.upkeep import stop_crawl


@transaction.atomic
def ended_crawl(project):
    crawl = start_crawl(project, Plan(["wind turbine"], ["https://wind.example/"]), None)
    stop_crawl(crawl, "Its command was interrupted.")
    words = "A wind turbine turns."
    blocks = [Block("sentence", 0, len(words), "section")]
    crawl.pages.update(
        state="kept", string=words, blocks=blocks, words=4, score=2, metadata={"dc.title": "Wind"}
    )
    return crawl
