import gzip
import threading

import pytest

from runs.tools.registry import ToolError
from runs.tools.web import download
from runs.tools.web.guard import is_public

SPELLINGS = [
    "127.0.0.1",
    "localhost",
    "innocent.test",
    "[::ffff:127.0.0.1]",
    "127.1",
    "2130706433",
    "0x7f.0.0.1",
]


def test_which_addresses_are_public():
    """No socket is involved here."""
    private = """0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.9 169.254.0.1 172.16.0.1 192.168.1.1 192.0.0.100 198.18.0.1
    224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1
    2002:a00:1:: 2001::1 fc00::1 fe80::1%1 fec0::1 ff0e::1"""
    assert not [address for address in private.split() if is_public(address)]
    assert all(map(is_public, ["11.0.0.1", "172.32.0.1", "2a00::1", "64:ff9b::11.0.0.1"]))


@pytest.mark.parametrize("host", SPELLINGS)
def test_a_private_server_is_reached_neither_directly_nor_by_redirect(folder, public, private, host):
    url = f"http://{host}:{private.server_port}/"
    public.serve(status=302, Location=url)
    for start in (url, public.url):
        with pytest.raises(ToolError, match=r"not public|not a canonical"):
            folder.call("web_fetch", url=start)
    assert (len(public.requests), private.requests) == (1, [])


def test_a_proxy_in_the_environment_is_not_used(folder, public, private, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, private.url)
    public.serve(b"direct")
    assert folder.call("web_fetch", url=public.url).endswith("direct")
    assert not private.requests


def test_a_page_becomes_readable_text(folder, public):
    page = """<title>价格</title><style>p{}</style><nav>Menu</nav><h1>北京</h1><script>track()</script>
    <p>See <a href="more">this</a><img src="data:xxx" alt=" chart"><table><tr><th>a<tr><td>1</table>"""
    answers = {
        "/": (301, {"Location": "/a/"}, b""),
        "/a/": (200, {"Content-Type": "text/html; charset=gbk"}, page.encode("gbk")),
    }
    public.answer = answers.get
    text = folder.call("web_fetch", url=public.url)
    assert text.startswith(
        f"Address: {public.url}/a/\nTitle: 价格\n\n# 北京\n\nSee [this]({public.url}/a/more) chart"
    )
    assert not any(clutter in text for clutter in ("Menu", "track", "p{}", "data:"))


def test_a_download_can_be_kept_as_a_file(folder, public):
    public.serve(b"k;v\na;1,5\n", "text/csv")
    folder.call("web_fetch", url=public.url, save_as="t.csv")
    assert "| a | 1.5 |" in folder.call("sql", query="FROM 't.csv'")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 404}, "answered 404"),
        ({"status": 302, "Location": "/"}, "still redirecting"),
        ({"status": 302, "Location": "file:///nothing"}, "not a whole http"),
        ({"body": gzip.compress(bytes(11 * 2**20)), "Content_Encoding": "gzip"}, "limit of 10 MB"),
        ({"body": b"\x89PNG\r\n\x1a\n\0\0\0", "media_type": "image/png"}, "image/png, not text"),
    ],
)
def test_failures_name_their_cause(folder, public, answer, cause):
    public.serve(**answer)
    with pytest.raises(ToolError, match=cause):
        folder.call("web_fetch", url=public.url)


def test_the_time_limit(folder, public, monkeypatch):
    monkeypatch.setattr(download, "TIME_LIMIT_SECONDS", 0.1)
    over = threading.Event()
    public.answer = lambda _: over.wait()
    with pytest.raises(ToolError, match="did not arrive"):
        folder.call("web_fetch", url=public.url)
    over.set()
