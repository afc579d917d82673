"""Debates, teams and maps on three workers, while processes die and the provider misbehaves.

The seed fixes the runs, the order of the disasters and the provider's faults. It cannot fix the timing.
"""

import hashlib
import json
import random
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.agents import FINISH, assign, cast, debate, job, ruling, speaker, team
from tests.browser.run_page import card
from tests.chromium import ARGUMENTS, find_chromium
from tests.cluster import Cluster, caller
from tests.graphs import chain, graph, task
from tests.installation import statuses, wait_until
from tests.provider import Reply, ScriptedProvider
from tests.services import Postgres, Redis

FAULT_RATE = 0.08
WATCHED = "watched"
KINDS = {
    "debate": debate(max_rounds=2),
    "team": team(),
    "map": graph(
        task("Each", for_each="[0, 1, 2, 3, 4, 5]", prompt_template="item {{ item }}"),
        task("Sum", "Each"),
        agents=cast("writer"),
    ),
}
# The database itself notes any commit to a run by a worker other than the one that last claimed it.
AUDIT = """
CREATE TABLE claims (run uuid PRIMARY KEY, worker text);
CREATE TABLE trespasses (run uuid, worker text, written text);
CREATE FUNCTION note_claim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO claims VALUES (NEW.id, current_setting('application_name'))
    ON CONFLICT (run) DO UPDATE SET worker = excluded.worker;
    RETURN NULL;
END $$;
CREATE TRIGGER note_claim AFTER UPDATE ON runs_run FOR EACH ROW
    WHEN (NEW.lease_token > OLD.lease_token AND NEW.status = 'running') EXECUTE FUNCTION note_claim();
CREATE FUNCTION note_trespass() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO trespasses SELECT run, current_setting('application_name'), TG_TABLE_NAME FROM claims
    WHERE run = (to_jsonb(NEW) ->> TG_ARGV[0])::uuid AND worker <> current_setting('application_name');
    RETURN NULL;
END $$;
""" + "".join(
    f"""CREATE CONSTRAINT TRIGGER note_trespass AFTER INSERT OR UPDATE ON runs_{table} INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION note_trespass('{"id" if table == "run" else "run_id"}');"""
    for table in ("run", "taskrun", "taskpart", "step", "message", "event")
)


def request_of(call):
    return json.dumps([call.body["model"], call.body["messages"]])


class Model:
    """Each answer is a hash of all that it was told, so a run's output depends on every step before it."""

    def __init__(self, provider, seed):
        self.provider, self.seed = provider, seed
        self.attempts, self.faults = Counter(), Counter()
        self.gates = defaultdict(threading.Event)
        provider.script = self.reply

    def reply(self, call):
        name, request = call.body["model"], request_of(call)
        # The usage names the call, and so shows which call a committed step came from.
        usage = {"prompt_tokens": len(self.provider.calls), "completion_tokens": 1}
        if name == WATCHED:
            return Reply("one two", hold=self.gates[call.prompt.split()[0]], usage=usage)
        text = self.answer(
            call, f"{name} {hashlib.md5(request.replace(name, '').encode()).hexdigest()} and so on"
        )
        self.attempts[request] += 1
        dice = random.Random(f"{self.seed} {request} {self.attempts[request]}")
        if "calm" in name or dice.random() > FAULT_RATE:
            return Reply(text, usage=usage, pace=0.04)
        faults = {
            "429": Reply(status=429, headers={"Retry-After": "0.2"}),
            "500": Reply(status=500),
            "stall": Reply(text, hold=threading.Event()),
            "cut stream": Reply(text[: len(text) // 2], finish_reason=None),
        }
        fault = dice.choice(list(faults))
        self.faults[fault] += 1
        return faults[fault]

    @staticmethod
    def answer(call, words):
        if "response_format" not in call.body:
            return words
        if speaker(call) == "judge":
            return json.dumps(ruling(False))
        reported = call.body["model"] in json.dumps(call.body["messages"])
        plan = assign(job("walls", "ann"), job("door", "ann"), job("roof", "bob", "walls"))
        return json.dumps(FINISH if reported else plan)


class Storm:
    def __init__(self, cluster, provider, seed):
        self.cluster, self.site, self.provider = cluster, cluster.site, provider
        self.model, self.dice = Model(provider, seed), random.Random(seed)
        self.runs = {}
        self.thawed_at = {}
        self.taken_over = 0

    def start_run(self, kind, name):
        """`name` is its agents' model, so that the provider can tell the runs apart."""
        document = KINDS[kind] | {
            "agents": [agent | {"model": name} for agent in KINDS[kind]["agents"]],
            "tasks": [each | {"max_retries": 10, "timeout_seconds": 6} for each in KINDS[kind]["tasks"]],
        }
        run_id = self.site.start_run(document)
        self.runs[run_id] = kind, name
        return run_id

    def steps_done(self, runs):
        done = "SELECT 1 FROM runs_step WHERE status = 'completed' AND run_id::text = ANY(%s)"
        return len(self.cluster.query(done, runs))

    def victim(self):
        def busiest():
            held = {worker: len(self.cluster.runs_held_by(worker)) for worker in self.cluster.workers}
            return max(held.values()) and max(held, key=held.get)

        return wait_until(busiest, 60)

    def kill(self, meanwhile):
        self.victim().process.kill()
        meanwhile()
        self.cluster.add_workers(1)

    def drain(self, meanwhile):
        worker = self.victim()
        worker.process.terminate()
        meanwhile()
        assert worker.process.wait(90) == 0
        self.cluster.add_workers(1)

    def freeze(self, meanwhile):
        worker = self.victim()
        worker.process.send_signal(signal.SIGSTOP)
        self.taken_over += len(self.cluster.runs_held_by(worker))
        meanwhile()
        wait_until(lambda: time.sleep(0.2) or not self.cluster.runs_held_by(worker), 120)
        time.sleep(self.dice.uniform(0, 1))
        self.thawed_at.setdefault(worker.name, []).append(time.monotonic())
        worker.process.send_signal(signal.SIGCONT)

    def restart(self, service, meanwhile):
        service.stop()
        meanwhile()
        time.sleep(self.dice.uniform(1, 3))
        service.start()

    def restart_redis(self, meanwhile):
        self.restart(self.cluster.redis, meanwhile)

    def restart_postgres(self, meanwhile):
        self.restart(self.cluster.postgres, meanwhile)

    def prepare(self, runs):
        """Before any worker is up, so that a whole wave can be let loose at once however slow the machine is."""
        waiting = [
            self.start_run(self.dice.choice(list(KINDS)), f"run-{number:04}") for number in range(runs)
        ]
        self.cluster.query("UPDATE runs_run SET status = 'paused'")
        return waiting

    def blow(self, waiting, disasters):
        """Each disaster strikes a fresh wave of runs, and lets the watched run take one step."""
        for number, disaster in enumerate(disasters):
            wave = waiting[number :: len(disasters)]
            self.cluster.query("UPDATE runs_run SET status = 'queued' WHERE id::text = ANY(%s)", wave)
            wait_until(lambda wave=wave: self.steps_done(wave) >= len(wave), 120)
            time.sleep(self.dice.uniform(0, 0.3))
            getattr(self, disaster)(self.model.gates[f"t{number}"].set)
        going = "SELECT 1 FROM runs_run WHERE status IN ('queued', 'running') LIMIT 1"
        wait_until(lambda: time.sleep(0.3) or not self.cluster.query(going), 600)

    def wrong_runs(self):
        """Those that did not end as the calm run of their kind did, in output or in the steps that they keep."""
        kept = """SELECT runs_run.id::text, runs_run.status, reason, output,
            (SELECT array_agg(key ORDER BY key) FROM runs_step WHERE run_id = runs_run.id AND status = 'completed')
            FROM runs_run"""
        ends = {
            run_id: (status, reason, (output or "").replace(self.runs[run_id][1], ""), keys)
            for run_id, status, reason, output, keys in self.cluster.query(kept)
            if run_id in self.runs
        }
        calm = {kind: ends[run_id] for run_id, (kind, name) in self.runs.items() if "calm" in name}
        assert all(status == "completed" and len(keys) >= 6 for status, _, _, keys in calm.values()), calm
        return [ends[run_id] for run_id, (kind, _) in self.runs.items() if ends[run_id] != calm[kind]]

    def count_calls(self):
        calls = self.provider.calls
        steps = self.cluster.query("SELECT input_tokens FROM runs_step WHERE status = 'completed'")
        committed = {request_of(calls[number - 1]): calls[number - 1] for (number,) in steps}
        assert len(committed) == len(steps)
        again = [call for call in calls if (kept := committed.get(request_of(call))) and call.at > kept.at]
        # A request that a worker was about to send as it froze leaves when it thaws, and nothing can stop that.
        late = [
            call
            for call in again
            if any(0 <= call.at - at < 5 for at in self.thawed_at.get(caller(call), ()))
        ]
        return {
            "calls": len(calls),
            "committed steps": len(steps),
            "calls cut off by a disaster": len(calls) - len(steps) - self.model.faults.total() - len(again),
            "committed steps called again": len(again) - len(late),
            "requests that left a worker as it thawed": len(late),
        }


@contextmanager
def open_page(site, run_id):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS).new_page(
            base_url=site.url
        )
        page.request.get(site.sign_in_url)
        page.goto(f"/runs/{run_id}/")
        expect(card(page, "t0")).to_have_attribute("data-status", "running", timeout=60_000)
        yield page


def weather(folder, *, seed, runs, disasters):
    """Returns the figures. Raises AssertionError if a promise was broken."""
    disasters = random.Random(seed).sample(disasters, len(disasters))
    with (
        ScriptedProvider() as provider,
        Postgres() as postgres,
        Redis() as redis,
        Cluster(folder, postgres, redis, provider.environment | {"SWARM_CALLS_AT_ONCE": "60"}) as cluster,
    ):
        cluster.query(AUDIT)
        storm, site = Storm(cluster, provider, seed), cluster.site
        cluster.start(0)
        waiting = storm.prepare(runs)
        cluster.add_workers(3)
        watched = site.start_run(chain(len(disasters), agents=[{"id": "writer", "model": WATCHED}]))
        calm = [storm.start_run(kind, f"calm-{kind}") for kind in KINDS]
        with open_page(site, watched) as page:
            for run_id in calm:
                site.wait_for_run(run_id, "completed", 60)
            started = time.monotonic()
            storm.blow(waiting, disasters)
            seconds = time.monotonic() - started
            expect(page.get_by_role("banner").locator("[data-status]")).to_have_text(
                "Completed", timeout=30_000
            )
            cards = "cards => cards.map(card => [card.dataset.taskId, card.dataset.status])"
            shown = dict(page.locator("[data-task-id]").evaluate_all(cards))
            assert shown
            assert shown.items() <= statuses(site.run(watched)).items()  # Only cards in view are drawn.
        figures = storm.count_calls()
        provider.shutdown()
        assert storm.wrong_runs() == []
        assert figures["committed steps called again"] == 0, figures
        assert storm.taken_over
        assert cluster.query("SELECT * FROM trespasses") == []
        assert len(cluster.workers) == 3, cluster.log
        [(crashes, apart)] = cluster.query(
            "SELECT sum(crashes), count(*) FILTER (WHERE crashes > 1) FROM runs_run"
        )
        return {
            "runs that ended right": len(storm.runs) - len(calm),
            "seconds": round(seconds),
            **{f"provider faults: {name}": count for name, count in sorted(storm.model.faults.items())},
            "takeovers": crashes,
            "of them from a frozen worker": storm.taken_over,
            "runs that went on in a process of their own": apart,
            **figures,
        }
