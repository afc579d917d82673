"""Splits text into the terms that keyword search compares."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

MAX_CHARACTERS = 20_000
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are not letters to `re`.
WORD = re.compile(rf"([{UNSPACED}]+)|(\d+(?:[.,]\d+)+|(?:[^\W_{UNSPACED}]|[{INDIC}])+)")
ACCENTS = re.compile("[\u0300-\u036f]")
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about all also am an and any are as at be been being both but by can could did do does each for
        from had has have he her here his how i if in into is it its just me more most must my no nor not of
        on only or other our out s she should so some such t than that the their them then there these they
        this those to up very was we were what when where which while who why will with would you your
        answer following please reply respond
        的 了 是 在 和 与 请 你 我 我们 你们 这个 那个 一个 以下 什么 如何 可以 进行""",
    )
)


def words_of(text: str, limit: int | None = MAX_CHARACTERS) -> list[tuple[str, str]]:
    """Each is either a stretch of a script that has no spaces, or a word. Case, width and accents are gone."""
    text = text[:limit]
    if not text.isascii():
        text = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return WORD.findall(text.casefold())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return (
        str(EnglishStemmer().stemWord(word)) if word.isascii() and word.isalpha() and len(word) < 40 else word
    )


def spelled_terms(text: str, *, characters: bool = False) -> list[tuple[str, str]]:
    """Each term with the word that it came from.

    Chinese and its like are split into overlapping pairs. What is searched also gets its single `characters`,
    for a query of one to find.
    """
    found = []
    for unspaced, word in words_of(text):
        if word:
            found.append((stem(word), word))
            continue
        pieces = [unspaced[start : start + 2] for start in range(len(unspaced) - 1)]
        found += [(piece, piece) for piece in [*pieces, *(unspaced if characters or not pieces else "")]]
    return [(term, word) for term, word in found if word not in STOP_WORDS]


def terms_of(text: str, *, characters: bool = False) -> list[str]:
    return [term for term, _ in spelled_terms(text, characters=characters)]


def phrase_form(text: str) -> str:
    """A phrase occurs in a text if its form is a part of the text's."""
    return f" {' '.join(' '.join(unspaced) or stem(word) for unspaced, word in words_of(text))} "
