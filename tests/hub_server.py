"""The shipped JupyterHub on loopback, with accounts that last only as long as they are needed."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import browser
import psutil

CONFIG = Path(__file__).parents[1] / "hub" / "jupyterhub_config.py"
PROGRAMS = Path(os.environ.get("BRML_NN_HUB", "/opt/brml-nn")) / "bin"


class Account(NamedTuple):
    name: str
    password: str
    home: Path


def what_is_missing():
    for program in ("jupyterhub", "configurable-http-proxy", "brml-nn"):
        if not (PROGRAMS / program).exists():
            return f"{PROGRAMS} has no {program}; install as in docs/hub.md, and set BRML_NN_HUB"
    if not (shutil.which("useradd") and os.geteuid() == 0):
        return "the hub's students are Linux accounts, which only root can make"
    return None


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)


def processes(account):
    everyone = psutil.process_iter(["username", "status"])
    mine = (p for p in everyone if p.info["username"] == account.name)
    return [p for p in mine if p.info["status"] != psutil.STATUS_ZOMBIE]


def remove(account):
    for process in processes(account):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    subprocess.run(["userdel", "--force", account.name], check=True)


@contextmanager
def accounts(count):
    with TemporaryDirectory() as scratch, ExitStack() as made:
        homes, people = Path(scratch), []
        homes.chmod(0o755)
        # Being told to stop must not leave accounts behind.
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        made.callback(signal.signal, signal.SIGTERM, usual)
        for name, settings in browser.LAB_SETTINGS.items():
            file = homes / f"skel/.jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True)
            file.write_text(json.dumps(settings), encoding="utf-8")
        for _ in range(count):
            name = f"brml-{secrets.token_hex(4)}"
            people.append(account := Account(name, secrets.token_urlsafe(), homes / name))
            place = ["--no-log-init", "--home-dir", account.home, "--skel", homes / "skel"]
            subprocess.run(["useradd", "-m", "-K", "HOME_MODE=0700", *place, name], check=True)
            made.callback(remove, account)
            subprocess.run(["chpasswd"], input=f"{name}:{account.password}", text=True, check=True)
        yield people


@contextmanager
def serving(folder, students, idle=None):
    """Yield the hub's address and process. Only ports, and the idle time if given, are changed."""
    address, inner, proxy = (f"http://127.0.0.1:{browser.free_port()}" for _ in range(3))
    sooner = f"culler[-2:] = '--timeout={idle}', '--cull-every=2'" if idle else ""
    (folder / "students.txt").write_text("\n".join(s.name for s in students), encoding="utf-8")
    (folder / "jupyterhub_config.py").write_text(
        f"""{CONFIG.read_text(encoding="utf-8")}
c.JupyterHub.bind_url = {address!r}
c.JupyterHub.hub_bind_url = {inner!r}
c.ConfigurableHTTPProxy.api_url = {proxy!r}
c.Spawner.args.append("--LabApp.expose_app_in_browser=True")
{sooner}
""",
        encoding="utf-8",
    )
    log = folder / "hub.log"
    with log.open("wb") as out:
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        hub = psutil.Popen([PROGRAMS / "jupyterhub"], cwd=folder, env=env, stdout=out, stderr=out)

    def answers():
        assert hub.poll() is None, log.read_text(encoding="utf-8")
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/hub/health"):
            return True

    try:
        wait_until(answers)
        yield address, hub
    finally:
        with suppress(psutil.NoSuchProcess):
            started = hub.children(recursive=True)
            hub.terminate()
            psutil.wait_procs([hub], timeout=60)
            for process in [hub, *started]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def log_in(page, address, name, password):
    page.goto(f"{address}/hub/login")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click(no_wait_after=True)


def wait_for_lesson(page):
    page.wait_for_url("**/user/*/lab**", timeout=240_000)
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")


def open_lesson(page, name):
    page.evaluate(
        """async path => {
            await jupyterapp.restored;
            await (await jupyterapp.commands.execute("docmanager:open", {path})).context.ready;
        }""",
        f"lessons/{name}",
    )
    page.wait_for_function(
        "name => jupyterapp.shell.currentWidget.context.path.endsWith(name)", arg=name
    )
