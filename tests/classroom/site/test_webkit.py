"""Safari's engine, with its back/forward cache on. Playwright would turn that cache off."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from browser import free_port
from web import hosted

from brml_nn import exercises

pytestmark = [pytest.mark.slow, pytest.mark.browser]

FIELDS = """[...document.querySelectorAll(":is(article, .brml-deck) :is(input, select)")]
    .map(field => field.type == "checkbox" ? field.checked : field.value)"""
CHANGE_EVERY_CONTROL = """document.querySelectorAll(".brml-controls label > *:not(span)")
    .forEach(field => {
        if (field.type == "checkbox") field.checked = !field.checked;
        else if (field.type == "range") field.value = field.max;
        else field.selectedIndex = field.length - 1;
        field.dispatchEvent(new Event("input"));
    })"""
ENTER = "\ue007"


class Window:
    """A WebDriver session."""

    def __init__(self, address):
        self.address = f"{address}/session"
        self.address += "/" + self.send("", capabilities={})["sessionId"]

    def send(self, path, method="POST", **body):
        headers = {"Content-Type": "application/json"}
        request = Request(self.address + path, json.dumps(body).encode(), headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    def value(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def poll(self, expression):
        """Its value, or None if the page was unloaded before it could reply."""
        try:
            return self.value(expression)
        except HTTPError as error:
            reply = json.load(error)["value"]
            assert reply["error"] == "no such frame", reply
            return None

    def until(self, expression):
        deadline = time.monotonic() + 300
        while not (value := self.poll(expression)):
            assert time.monotonic() < deadline, expression
            time.sleep(0.1)
        return value

    def type(self, selector, text):
        element = self.until(f"document.querySelector({selector!r})")
        self.send(f"/element/{next(iter(element.values()))}/value", text=text)

    def leave_and_come_back(self, other_page, meanwhile="null"):
        self.value("addEventListener('pageshow', event => window.wasCached = event.persisted)")
        self.value(f"location.href = {other_page!r}")
        self.until(f"location.href == {other_page!r} && document.readyState == 'complete'")
        self.value(meanwhile)
        self.value("history.back()")
        self.until("window.wasCached")
        # The engine resets the fields soon after the page is shown.
        self.send("/execute/async", script="setTimeout(arguments[0], 500)", args=[])


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        required = os.environ.get("BRML_NN_REQUIRE_BROWSER")
        (pytest.fail if required else pytest.skip)("WebKitWebDriver or xvfb-run is not on the PATH")
    port, home = free_port(), tmp_path_factory.mktemp("webkit")
    command = ["xvfb-run", "-a", "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    env = os.environ | {"HOME": str(home)}
    with subprocess.Popen(command, env=env, start_new_session=True, **options) as driver:
        try:
            window, deadline = None, time.monotonic() + 60
            while not window:
                assert time.monotonic() < deadline, "WebKitWebDriver did not start"
                time.sleep(0.3)
                with suppress(OSError):
                    window = Window(f"http://127.0.0.1:{port}")
            yield window
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


@pytest.mark.parametrize("page", ["notebooks/03-soft-nearest-neighbours.html", "lecture-1.html#2"])
def test_after_back_every_field_is_as_it_was(window, site, page):
    with hosted(site) as address:
        window.send("/url", url=f"{address}/a/b/{page}")
        if "notebooks" in page:
            window.type(".brml-question input", f"0.4{ENTER}")
        window.value(CHANGE_EVERY_CONTROL)
        before = window.value(FIELDS)
        assert len(before) > 5
        window.leave_and_come_back(f"{address}/a/b/README.html")
        assert window.value(FIELDS) == before


@pytest.mark.exhaustive
def test_code_is_checked_and_survives_back_until_it_is_forgotten(window, own_site):
    with hosted(own_site) as address:
        window.send("/url", url=f"{address}/a/b/notebooks/05-digits.html")
        stub = window.until("document.querySelector('textarea')?.value")
        code = exercises.log_density.solution().code
        window.value(f"""(box => {{
            box.value = {json.dumps(code)};
            box.dispatchEvent(new Event("input"));
            document.querySelector("[name=check]").click();
        }})(document.querySelector("textarea"))""")
        feedback = window.until("document.querySelector('.feedback b')?.parentNode.textContent")
        assert feedback.startswith("Correct."), feedback

        front = f"{address}/a/b/index.html"
        window.leave_and_come_back(front)
        assert window.value("document.querySelector('textarea').value") == code
        forget = "(confirm = () => true, document.querySelector('.brml-forget').click())"
        window.leave_and_come_back(front, forget)
        assert window.value("document.querySelector('textarea').value") == stub
        assert not window.value("document.querySelector('.brml-progress, .solved, .feedback b')")
