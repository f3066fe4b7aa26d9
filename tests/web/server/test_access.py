import logging
import re
import sys
import time
from types import SimpleNamespace

import pytest
import requests
from dash import Input, Output

from speeddash.jobs.logs import start_logging
from speeddash.web.server import login
from tests.servers import Command, Server, Visitor, owner, responses_csv

PAGE = {"Accept": "text/html"}


def test_on_loopback_the_token_becomes_a_lasting_cookie_and_leaves_the_address(app, tmp_path):
    server = app().server
    token, client = server.extensions["tokens"].lasting, server.test_client()
    for query in ("", "?token=", "?token=wr%C3%B6ng", f"?token={token[:-1]}"):
        locked = client.get(f"/{query}", headers=PAGE)
        assert locked.status_code == 401
        assert "window where you started" in locked.text and token not in locked.text

    entered = client.get(f"/?study=1&token={token}&by=a&by=b", headers=PAGE)
    cookie, *flags = entered.headers["Set-Cookie"].split("; ")
    assert entered.location == "/?study=1&by=a&by=b"
    assert {"HttpOnly", "SameSite=Lax", "Max-Age=34560000"} <= set(flags)
    assert "Sign out" not in client.get("/_dash-layout").text

    for folder, status in ((tmp_path, 200), (tmp_path / "another", 401)):
        restarted = app(data_dir=folder).server.test_client()
        restarted.set_cookie(*cookie.split("="))
        assert restarted.get("/").status_code == status


def test_the_address_on_the_browsers_command_line_works_once(tmp_path):
    browser = f"{sys.executable} -c 'import sys; print(\"opened\", sys.argv[1])' %s"
    with Command("serve", "--port", 0, "--data-dir", tmp_path, env={"BROWSER": browser}) as server:
        opened = server.said(r"opened (\S+)\n")[1]
        assert Visitor(opened).upload({"a.csv": responses_csv()})["study"]
        with requests.Session() as other:
            other.trust_env = False
            assert other.get(opened).status_code == 401
            assert other.get(server.said(r"running .* at (\S+)")[1]).status_code == 200


def test_loopback_refuses_foreign_hosts_origins_and_proxies_even_with_the_token(app):
    server = app().server
    client, token = server.test_client(), f"?token={server.extensions['tokens'].lasting}"
    for host in ("localhost", "localhost:8050", "127.0.0.1:9", "[::1]:8050", "[::1]"):
        headers = {"Host": host, "Origin": f"http://{host}"}
        assert client.get(f"/{token}", headers=headers).status_code == 200
    for headers in (
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8050"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"X-Forwarded-For": "192.0.2.1"},
    ):
        assert client.get(f"/_dash-layout{token}", headers=headers).status_code == 403, headers
        assert client.post(f"/upload{token}", headers=headers).status_code == 403, headers


def test_pages_carry_a_policy_and_are_not_stored(app):
    headers = owner(app()).get("/").headers
    scripts = re.search("script-src (.*?);", headers["Content-Security-Policy"])[1]
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in scripts
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    "exposed", [{}, {"host": "0.0.0.0"}, {"url": "https://school.example"}, {"password": "word"}]
)
def test_every_route_but_the_health_check_needs_the_token_or_the_password(app, exposed):
    server = app(**exposed).server
    client = server.test_client()
    paths = {re.sub("<.*?>", "theme.css", rule.rule) for rule in server.url_map.iter_rules()}
    assert {"/upload", "/assets/theme.css", "/_dash-update-component"} < paths
    for path in paths - {"/health", "/login"}:
        for method in ("GET", "POST"):
            assert client.open(path, method=method).status_code == 401, path
    assert client.get("/health").text == "ok"


def test_signing_in_keeps_the_link_and_ends_on_sign_out_or_a_new_password(app):
    client = app(password="pässword").server.test_client()
    form = client.get("/?study=1&view=who", headers=PAGE).location
    assert client.post(form, data={"password": "wrong"}).status_code == 401
    assert client.post(form, data={"password": "pässword"}).location == "/?study=1&view=who"
    assert "Sign out" in client.get("/_dash-layout").text

    for password, status in (("pässword", 200), ("changed", 401)):
        restarted = app(password=password).server.test_client()
        restarted.set_cookie("speeddash", client.get_cookie("speeddash").value)
        assert restarted.get("/").status_code == status

    assert client.post("/upload", headers={"Origin": "http://other.example"}).status_code == 403


def test_signing_out_ends_a_copied_cookie_in_every_process_and_no_other(app, monkeypatch):
    one, two = (app(password="word").server for _ in range(2))
    leaver, stayer = one.test_client(), one.test_client()
    for client in (leaver, stayer):
        client.post("/login", data={"password": "word"})
    cookie = leaver.get_cookie("speeddash").value

    def copied(server):
        client = server.test_client()
        client.set_cookie("speeddash", cookie)
        return client.get("/").status_code

    assert copied(one) == copied(two) == 200
    leaver.get("/logout")
    assert copied(one) == copied(two) == copied(app(password="word").server) == 401
    assert stayer.get("/").status_code == 200

    tomorrow = time.time() + 12 * 3600
    monkeypatch.setattr(login, "time", SimpleNamespace(time=lambda: tomorrow))
    assert stayer.get("/").status_code == 401


def test_attempts_are_limited_for_each_address_behind_a_proxy(app):
    client = app(password="word", url="http://school.example").server.test_client()

    def attempt(password, address):
        headers = {"X-Forwarded-For": address}
        return client.post("/login", data={"password": password}, headers=headers).status_code

    assert [attempt("guess", "192.0.2.1") for _ in range(6)] == [401] * 5 + [429]
    assert attempt("word", "192.0.2.1") == 429
    assert attempt("word", "192.0.2.2") == 303


def test_the_password_is_made_and_shown_once(app, capsys, tmp_path):
    app(host="0.0.0.0")
    password = re.search(r"password is (\S+)", capsys.readouterr().out)[1]
    client = app(host="0.0.0.0").server.test_client()
    assert password not in capsys.readouterr().out
    assert password not in (tmp_path / "secrets" / "password").read_text()
    assert client.post("/login", data={"password": password}).status_code == 303


def test_a_real_server_works_behind_a_tls_proxy_under_a_prefix(tmp_path):
    public = "https://school.example"
    with Server(tmp_path, env={"SPEEDDASH_URL": f"{public}/tools/speed"}) as server:
        password = server.said(r"password is (\S+)")[1]

        def proxied(method, path, headers=None, **more):
            headers = {"Origin": public, "X-Forwarded-For": "192.0.2.1"} | (headers or {})
            with requests.Session() as http:
                http.trust_env = False
                address = server.url + path.lstrip("/")
                return http.request(method, address, headers=headers, allow_redirects=False, **more)

        assert proxied("GET", "/tools/speed/", PAGE).headers["Location"] == "/tools/speed/login"
        answer = proxied("POST", "/tools/speed/login", data={"password": password})
        cookie, *flags = answer.headers["Set-Cookie"].split("; ")
        assert answer.headers["Location"] == "/tools/speed/"
        assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/tools/speed"} <= set(flags)

        # Some proxies strip the prefix, and some pass it on.
        for path in ("/tools/speed/", "/"):
            page = proxied("GET", path, {"Cookie": cookie}).text
            links = re.findall('(?:src|href)="(/.*?)"', page)
            assert links and all(link.startswith("/tools/speed/") for link in links)
        assert proxied("GET", links[0], {"Cookie": cookie}).status_code == 200


def test_a_fault_logs_its_place_but_not_the_data(app, capsys, monkeypatch):
    dash = app()

    @dash.callback(Output("out", "data"), Input("in", "data"))
    def faulty(id):
        raise KeyError(id)

    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging()
    call = {
        "output": "out.data",
        "outputs": {"id": "out", "property": "data"},
        "inputs": [{"id": "in", "property": "data", "value": "Ada Examinee"}],
    }
    answer = owner(dash).post("/_dash-update-component", json=call)
    logged = "".join(capsys.readouterr())
    assert "KeyError" in logged and "faulty" in logged
    assert "Ada" not in logged + answer.text and "could not do that" in answer.text
