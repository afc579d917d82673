from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from runs.memory import store
from runs.memory.finding import find
from runs.memory.gist import gist, key_figures, size
from runs.models import Memory, Run, Shelf
from runs.search import keywords
from runs.search.index import Entry, Index, Query
from runs.search.terms import phrase_form, terms_of

REPORT = (
    "The north bridge is safe for lorries of 12 tonnes and was inspected by the county engineers in spring"
)


@pytest.fixture
def shelf(queue, owner):
    return Shelf.objects.create(owner=owner, graph=queue().graph)


@pytest.fixture
def teach(queue, shelf):
    def teach(text, subject="bridges", **fields):
        memory = Memory(
            run=queue(), task_id="t0", title="Survey", text=text, figures=key_figures(text), **fields
        )
        memory.topic = store.topic_of("t0", subject, text)
        store.add(shelf, [memory])
        return memory

    return teach


def texts(shelf, words="bridge"):
    shelf.refresh_from_db()
    return {found.memory.text for found in find(shelf, Query.of(words), 20)}


def test_near_duplicates_merge_but_news_does_not(shelf, teach):
    teach(REPORT)
    teach(again := REPORT.replace("spring", "the spring") + ".")
    assert texts(shelf) == {again}
    news = {REPORT.replace("12", "21"), REPORT.replace("is safe", "isn't safe"), "The bridge holds 12 swans"}
    for text in news:
        teach(text)
    teach(REPORT, subject="another county")
    assert texts(shelf) == {again, REPORT, *news}


def test_deleting_runs_deletes_exactly_what_they_taught(shelf, teach):
    first, second, third, fourth = (teach(REPORT + "!" * n) for n in range(4))
    assert texts(shelf) == {fourth.text}
    Run.objects.filter(id__in=[third.run_id, fourth.run_id]).delete()
    assert texts(shelf) == {second.text}
    first.run.delete()
    assert texts(shelf) == {second.text}
    second.run.delete()
    assert texts(shelf) == set()
    assert not Memory.objects.exists()


def test_old_memories_compact_unless_a_person_wrote_them(shelf, teach):
    long = "The bridge was surveyed. " + "Nothing stood out there. " * 40 + "It bears 12 tonnes. Repaint it."
    then = timezone.now() - timedelta(days=31)
    old, edited, new = teach(long, "a", created_at=then), teach(long, "b", created_at=then), teach(long, "c")
    store.edit(edited, long)
    store.compact(shelf)
    for memory in (old, edited, new):
        memory.refresh_from_db()
    assert edited.text == new.text == long
    assert size(old.text) <= 400
    assert old.text.endswith("It bears 12 tonnes. Repaint it.")
    assert texts(shelf, "tonnes") == {old.text, long}


def test_memory_never_crosses_users(api, outsider_api, shelf, teach, django_user_model):
    memory, graph, run = teach(REPORT), f"/api/graphs/{shelf.graph_id}", f"/api/runs/{Run.objects.first().id}"
    assert api.get(f"{graph}/memories/").json()["count"] == 1
    for path in (f"{graph}/memories/", f"{graph}/routing/weights/", f"{run}/board/", f"{run}/thumb/"):
        assert outsider_api.get(path).status_code == 404
    assert outsider_api.get("/api/agent-records/", {"graph": shelf.graph_id}).status_code == 404
    assert outsider_api.put("/api/embedding-model/", {"model": "any"}).status_code == 403

    # Not even to a superuser who owns the graph.
    Shelf.objects.update(owner=django_user_model.objects.get(username="outsider"))
    assert (
        api.get("/api/memories/").json()
        == api.get(f"{graph}/memories/?search=bridge").json()["memories"]
        == []
    )
    assert api.patch(f"/api/memories/{memory.id}/", {"text": "Mine"}).status_code == 404
    assert api.delete(f"/api/memories/{memory.id}/").status_code == 404
    api.delete(f"{graph}/memories/")
    assert Memory.objects.get().text == REPORT


def test_text_as_people_type_it_gives_the_same_terms():
    assert terms_of("ＲＥＦＵＮＤＳ for the Café") == terms_of("refunded cafe\u0301") == ["refund", "cafe"]
    assert terms_of("申请退款v2，3.5%") == ["申请", "请退", "退款", "v2", "3.5"]
    assert phrase_form("退款") in phrase_form("我要退款了")
    assert phrase_form("credit card") in phrase_form("Two Credit-Cards")
    assert phrase_form("art") not in phrase_form("a party")


@given(st.text("ab 1.。\n中", max_size=200), st.integers(20, 120))
def test_a_gist_keeps_to_its_limit(text, limit):
    assert size(gist(text, limit)) <= limit


@given(st.lists(st.tuples(st.integers(0, 7), st.none() | st.sets(st.sampled_from("vwxyz"))), max_size=25))
def test_an_index_finds_what_it_holds_through_any_changes(changes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keywords, "SEGMENT_SIZE", 3)
        index, held = Index(), {}
        for entry_id, words in changes:
            held[entry_id] = words or set()
            if words is None:
                index.remove([entry_id])
            else:
                index.add([Entry(entry_id, keywords.packed_terms(" ".join(words)))])
        hits = index.search(Query.of("x y"), dict.fromkeys)
        assert {hit.id for hit in hits} == {
            entry_id for entry_id, words in held.items() if words & {"x", "y"}
        }
