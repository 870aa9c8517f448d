from terminology.models.crawls import Crawl, CrawledHost, CrawledPage
from terminology.models.extractions import Extraction, StoredCandidate, StoredSentence
from terminology.models.lists import Judge, ListEntry, TermList, Verdict
from terminology.models.suggestions import DismissedSuggestion, SuggestionSet

__all__ = [
    "Crawl",
    "CrawledHost",
    "CrawledPage",
    "DismissedSuggestion",
    "Extraction",
    "Judge",
    "ListEntry",
    "StoredCandidate",
    "StoredSentence",
    "SuggestionSet",
    "TermList",
    "Verdict",
]
