from terminology.models.extractions import Extraction, StoredCandidate, StoredSentence
from terminology.models.lists import Judge, ListEntry, TermList, Verdict

__all__ = ["Extraction", "Judge", "ListEntry", "StoredCandidate", "StoredSentence", "TermList", "Verdict"]
