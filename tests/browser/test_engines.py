"""A short visit in each engine, to the book as stock nginx serves it under a sub-path."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from support import ROOT, SITE, labs

from .conftest import unavailable

pytestmark = pytest.mark.slow

NGINX = """daemon off; master_process off; pid {0}/pid; error_log stderr;
events {{}}
http {{
  include {1}; default_type application/octet-stream; access_log off;
  client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0};
  uwsgi_temp_path {0}; scgi_temp_path {0};
  server {{ listen 127.0.0.1:{2}; location /course/ {{ alias {3}/; }} }}
}}"""


def installed(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:{ROOT / '.tools/conda/bin'}")


def program(name):
    return installed(name) or unavailable(f"{name} was not found: .ci/install installs it")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def nginx(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    types = Path("/etc/nginx/mime.types")
    (folder / "conf").write_text(NGINX.format(folder, types, port, SITE))
    with running(program("nginx"), "-e", "stderr", "-c", folder / "conf") as server:
        while not (folder / "pid").exists():
            assert server.poll() is None
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/course"


@contextmanager
def firefox():
    """Selenium fetches the browser or its driver, if either is not installed."""
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr") or installed("firefox") or ""
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    for name in "network.captive-portal-service", "network.connectivity-service", "app.normandy":
        options.set_preference(f"{name}.enabled", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver"))) as browser:
        yield browser


@contextmanager
def webkit():
    with running(program("Xvfb"), "-displayfd", "1", stdout=subprocess.PIPE, text=True) as screen:
        display = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=display)
        with webdriver.WebKitGTK(service=service) as browser:
            yield browser


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_lab_answers_and_an_exercise_passes(engine, nginx, monkeypatch):
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with engine() as browser:
        wait = WebDriverWait(browser, 180, ignored_exceptions=[StaleElementReferenceException])

        def find(css):
            found = wait.until(lambda _: browser.find_element("css selector", css))
            browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
            return found

        browser.get(f"{nginx}/chapters/01-vanilla-bandit.html")
        lab, hedge_rate = "[data-lab=hedge_rate]", labs("01-vanilla-bandit")["hedge_rate"]
        find(f"{lab} [type=range]").send_keys(Keys.END)
        wait.until(lambda _: find(f"{lab} .bb-note").text == hedge_rate(eta=10).note)
        find(f"{lab}[data-state=live] [type=range]").send_keys(Keys.LEFT)
        wait.until(lambda _: find(f"{lab} .bb-note").text == hedge_rate(eta=8.9).note)

        exercise = "[data-exercise=write-the-estimate]"
        find(f"{exercise} .cm-content").click()
        answer = "estimate = lambda p, a, loss, g: np.eye(len(p))[a] * loss / (p[a] + g)"
        keys = webdriver.ActionChains(browser).key_down(Keys.CONTROL).send_keys("a")
        keys.key_up(Keys.CONTROL).send_keys(answer).perform()
        find(f"{exercise} .bb-primary").click()
        assert find(f"{exercise} .bb-verdict").text == "Passed."


def test_chromium_needs_nothing_of_nginx(browser, nginx):
    with browser.new_page() as page:
        page.goto(f"{nginx}/")
        page.wait_for_selector("[data-lab][data-state=live]", timeout=120_000)
