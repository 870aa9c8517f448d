"""BootCaT's queries: random combinations of seed terms, put to a SearXNG server."""

import json
import random
from collections.abc import Sequence
from urllib.parse import urlencode

from corpus.formats.source import cleaned
from corpus.wording import quoted
from terminology.crawling.addresses import LONGEST, cue_of, is_no_text, normalised
from terminology.crawling.answers import Answer, Failure

_QUERIES = 10
_TERMS_IN_A_QUERY = 3
_RESULTS = 20


def queries(server: str, terms: Sequence[str], language: str) -> dict[str, str]:
    """The address of each, with its words. The same terms give the same queries."""
    chance, size = random.Random(len(terms)), max(min(_TERMS_IN_A_QUERY, len(terms) - 1), 1)
    drawn = dict.fromkeys(tuple(sorted(chance.sample(terms, size))) for _ in range(10 * _QUERIES))
    page = server.partition("?")[0].rstrip("/").removesuffix("/search")
    found = {}
    for chosen in list(drawn)[:_QUERIES]:
        words = " ".join(
            f'"{term}"' if " " in term else term for term in (t.replace('"', "") for t in chosen)
        )
        found[f"{page}/search?{urlencode({'q': words, 'format': 'json', 'language': language})}"] = words
    return {url: words for url, words in found.items() if len(url) <= LONGEST}


def results_in(answer: Answer) -> dict[str, str]:
    """Each address that was found, with the words that describe it."""
    if answer.status == 403:
        raise Failure("The SearXNG server refuses JSON. Add json to search.formats in its settings.yml.")
    try:
        results = [each for each in json.loads(answer.body)["results"][:_RESULTS] if isinstance(each, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        where = (
            f" It redirects to {quoted(cleaned(answer.location))}: name that address."
            if answer.location
            else ""
        )
        raise Failure(
            f"This is not the answer of a SearXNG server (status {answer.status}).{where}"
        ) from None
    found = ((normalised(str(each.get("url", ""))), each) for each in results)
    return {
        url: cue_of(url, f"{each.get('title', '')} {each.get('content', '')}")
        for url, each in found
        if url and not is_no_text(url)
    }
