"""Picks the agent for a task with `agent_id: auto`. Runs, the editor's preview and the benchmark all ask here."""

from collections.abc import Mapping
from typing import Literal

from editor.graph.problems import GraphError, quoted
from editor.graph.prompts import BUILT_IN_NAMES, Names, Prompter, paragraphs
from editor.graph.task_types import Task
from editor.graph.templates.compiler import compile_template
from runs.routing.choices import Candidate, Choice
from runs.routing.outcomes import SUBJECT_CHARACTERS
from runs.routing.weights import History
from runs.search.brief import Brief, prose_of
from runs.search.embedder import Embedder
from runs.search.index import Entry, Hit, Index, Query, Vector
from runs.search.keywords import packed_terms
from runs.search.terms import phrase_form, spelled_terms, terms_of

ROLE_WORTH = 3  # A word of the role counts as this many in the system prompt.
ANSWERS_WORTH = 3  # In words. Parents' answers speak of their own agents' work more than of this task's.
DEFAULT_MATCH = 0.35  # Beside the best agent's 1. The default takes over from one whose weight falls below.
SHOWN_CANDIDATES, SHOWN_WORDS = 12, 6

_profile_vectors: dict[tuple[int, str], Vector] = {}  # So that runs and previews do not pay for them again.


class Router:
    """For one graph. `prefix` is what its agents' ids begin with in the history, inside a subgraph."""

    def __init__(self, prompter: Prompter, history: History, prefix: str = "") -> None:
        self._agents, self._routing = prompter.document.agents, prompter.document.routing
        self._history, self._prefix = history if self._routing.learn else History(), prefix
        self._profiles = [
            paragraphs(each.role or each.id, prose_of(each.system_prompt)) for each in self._agents
        ]
        self._terms = [set(terms_of(profile, characters=True)) for profile in self._profiles]
        self._needs = [compile_template(agent.system_prompt).names for agent in self._agents]
        self._index = Index(
            [
                Entry(number, packed_terms(agent.role or agent.id) * (ROLE_WORTH - 1) + packed_terms(profile))
                for number, (agent, profile) in enumerate(zip(self._agents, self._profiles, strict=True))
            ]
        )
        self._rules = [
            (form, keyword, rule.agent_id)
            for rule in self._routing.rules
            for keyword in rule.keywords
            if (form := phrase_form(keyword)).strip()
        ]
        self._vectors: dict[int, Vector] = {}
        specialists = [
            terms
            for agent, terms in zip(self._agents, self._terms, strict=True)
            if agent.id != self._routing.default_agent
        ]
        # Such words would make every task fit somebody, so that the default agent never got one.
        shared = self._routing.default_agent and specialists[1:]
        self._common_terms = set.intersection(*specialists) if shared else set()

    def query(self, brief: Brief) -> Query:
        weights = Query.of(brief.titled, brief.whole, ANSWERS_WORTH).weights
        return Query({term: weight for term, weight in weights.items() if term not in self._common_terms})

    async def read_profiles(self, embedder: Embedder) -> None:
        keys = [(embedder.choice.id, profile) for profile in self._profiles]
        known = {key: _profile_vectors[key] for key in keys if key in _profile_vectors}
        new = [key for key in keys if key not in known]
        known |= zip(new, await embedder.embed([profile for _, profile in new]), strict=True)
        if len(_profile_vectors) > 2000:
            _profile_vectors.clear()
        _profile_vectors.update(known)
        self._vectors = {number: known[key] for number, key in enumerate(keys)}

    def obstacles(self, prompter: Prompter, task: Task, names: Names) -> dict[str, str]:
        """The agents whose system prompt names something that this task cannot see."""
        seen = {*prompter.inputs, *task.input_from, *task.depends_on, *names, *BUILT_IN_NAMES}
        if any(name in prompter.tasks and name not in seen for needs in self._needs for name in needs):
            seen.update(prompter.visible_tasks(task))
        return {
            agent.id: f"Its system prompt uses {quoted(min(unseen))}, which this task cannot see."
            for agent, needs in zip(self._agents, self._needs, strict=True)
            if (unseen := set(needs) - seen)
        }

    def choose(self, brief: Brief, query: Query, obstacles: Mapping[str, str]) -> Choice:
        candidates = self._candidates(brief, query, obstacles)
        able = [each for each in candidates if not each.obstacle]
        if not able:
            first = candidates[0]
            message = f"No agent can take task {quoted(brief.task_id)}. As for {quoted(first.agent_id)}: {first.obstacle}"
            raise GraphError.because(message, "no_agent")
        agent_id, basis, reason = self._decide(brief, able)
        candidates.sort(key=lambda each: each.agent_id != agent_id)
        return Choice(agent_id=agent_id, basis=basis, reason=reason, candidates=candidates[:SHOWN_CANDIDATES])

    def _candidates(self, brief: Brief, query: Query, obstacles: Mapping[str, str]) -> list[Candidate]:
        found = self._index.search(
            query, lambda ids: {n: self._vectors.get(n) for n in [*ids, *self._vectors]}
        )
        hits = {hit.id: hit for hit in found if self._agents[hit.id].id not in obstacles}
        best = max((hit.score for hit in hits.values()), default=1)
        subject = brief.own[:SUBJECT_CHARACTERS]
        names = [self._prefix + agent.id for agent in self._agents]
        weights = self._history.weights(brief.task_id, subject, names)
        spellings = dict(spelled_terms(brief.whole) + spelled_terms(brief.titled))
        telling = sorted(
            query.weights, key=lambda t: (-query.weights[t], sum(t in each for each in self._terms))
        )
        candidates = []
        for number, agent in enumerate(self._agents):
            hit, weight = hits.get(number, Hit(number, 0, None)), weights[names[number]]
            is_default = agent.id == self._routing.default_agent and agent.id not in obstacles
            match = max(hit.score / best, DEFAULT_MATCH * is_default)
            candidates.append(
                Candidate(
                    agent_id=agent.id,
                    score=match * weight.value,
                    match=match,
                    meaning=hit.meaning,
                    words=[spellings[term] for term in telling if term in self._terms[number]][:SHOWN_WORDS],
                    weight=weight.value,
                    outcomes=weight.outcomes,
                    obstacle=obstacles.get(agent.id, ""),
                )
            )
        return sorted(candidates, key=lambda each: (-each.score, -each.weight))

    def _decide(
        self, brief: Brief, able: list[Candidate]
    ) -> tuple[str, Literal["rule", "match", "learning", "default"], str]:
        prompt = phrase_form(brief.whole) if self._rules else ""
        for form, keyword, agent_id in self._rules:
            if form in prompt and any(each.agent_id == agent_id for each in able):
                return agent_id, "rule", f"A rule sends tasks that mention {quoted(keyword)} to this agent."
        chosen, closest = able[0], max(able, key=lambda each: each.match)
        if closest.match > chosen.match:
            why = f"{closest.agent_id} matches better, but outcomes on similar tasks make its weight"
            return (
                chosen.agent_id,
                "learning",
                f"{why} {closest.weight:.2f}, and this agent's {chosen.weight:.2f}.",
            )
        if chosen.match < 1:
            why = (
                "this is the default agent"
                if chosen.match
                else "there is no default agent, so this one took it"
            )
            return chosen.agent_id, "default", f"No agent's role or prompt fits the task, and {why}."
        on = f"on: {', '.join(chosen.words)}" if chosen.words else "in meaning"
        return chosen.agent_id, "match", f"Its role and prompt match the task best, {on}."
