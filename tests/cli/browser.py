"""Headless Chromium, for the tests of pages."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class Browser:
    def __init__(self):
        driver = shutil.which("chromedriver")
        if driver is None:
            pytest.skip("Chromium and its chromedriver are not installed")
        options = webdriver.ChromeOptions()
        for argument in (
            "headless",
            "no-sandbox",
            "disable-dev-shm-usage",
            "window-size=1360,1000",
        ):
            options.add_argument(f"--{argument}")
        # WebGL with no graphics card, for the surface.
        options.add_argument("--enable-unsafe-swiftshader")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE", "performance": "ALL"})
        # With the driver's path, Selenium downloads nothing.
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(driver))

    def open(self, url):
        self.driver.get("about:blank")
        self.errors(), self.requests()
        self.driver.get(url)

    def find(self, selector):
        """The elements that match, once there are any."""
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        return self.value(
            "[...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector
        )

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def until(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.1).until(lambda _: condition())

    def errors(self):
        """Those of the console, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses that the page has asked for, since the last call."""
        log = [
            json.loads(each["message"])["message"] for each in self.driver.get_log("performance")
        ]
        sent = [each for each in log if each["method"] == "Network.requestWillBeSent"]
        urls = {each["params"]["request"]["url"] for each in sent}
        return {url for url in urls if not url.startswith(("data:", "blob:"))}
