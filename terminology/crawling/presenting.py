"""Crawls and their pages as JSON, for the API and the command line alike."""

from typing import Any

from terminology.crawling.crawls import tally
from terminology.models import Crawl, CrawledPage


def crawl_json(crawl: Crawl) -> dict[str, Any]:
    plain = {
        name: getattr(crawl, name) for name in ("state", "reason", "note", "fetched", "page_limit", "size")
    }
    plan = crawl.plan
    asked = {"language": plan.language, "seeds": plan.seeds, "urls": plan.urls, "found_terms": crawl.found}
    return {"id": crawl.pk, **plain, **asked, "by_state": tally(crawl)}


def page_json(page: CrawledPage) -> dict[str, Any]:
    plain = {name: getattr(page, name) for name in ("url", "state", "reason", "title", "words", "metadata")}
    return {"id": page.pk, **plain, "score": round(page.score, 2)}
