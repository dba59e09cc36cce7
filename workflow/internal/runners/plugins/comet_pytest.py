"""Writes pytest's results for comet, and narrows a run. PYTEST_DONT_REWRITE"""

import json
import os
import time

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))
KEPT = 8000
NO_TESTS_COLLECTED = 5
SUPPORTED = hasattr(pytest, "Stash")  # Since pytest 7.


def leave_python_path():
    """Keeps the plug-in from the programs that tests start. Tells whether comet put it there."""
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    others = [entry for entry in entries if os.path.normpath(entry) != HERE]
    if others == entries:
        return False
    if others:
        os.environ["PYTHONPATH"] = os.pathsep.join(others)
    else:
        del os.environ["PYTHONPATH"]
    return True


# Only the first session is the user's. A test may start others in this process.
unclaimed = [True] if leave_python_path() and SUPPORTED else []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    manager = early_config.pluginmanager
    listed = getattr(manager, "_plugin_distinfo", [])  # The header's list of plug-ins.
    listed[:] = [entry for entry in listed if getattr(entry[0], "__name__", "") != __name__]
    if not unclaimed or os.environ.get("PYTEST_XDIST_WORKER"):
        yield
        return
    unclaimed.clear()
    apply_settings(manager)
    reporter = Reporter(early_config)
    manager.register(reporter)
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if type(error).__name__ == "ConftestImportFailure":
        reporter.write(event="broken", file=str(error.path), output=str(error))
        reporter.end(partial=True)


def pytest_configure(config):
    # An xdist worker collects for itself. Its results reach the controller.
    if SUPPORTED and hasattr(config, "workerinput"):
        apply_settings(config.pluginmanager)


def apply_settings(manager):
    with open(os.path.join(HERE, "settings.json"), encoding="utf-8") as file:
        settings = json.load(file)
    if settings["files"]:
        manager.register(Narrowing(settings["files"], settings["functions"]))
    if settings["keepGoing"]:
        manager.register(KeepingGoing())


def split_id(node_id):
    """Returns a test's name within its file, and the function that it is a case of."""
    name = node_id.partition("::")[2] or node_id
    return name, name.partition("[")[0]


class Narrowing:
    def __init__(self, files, functions):
        self.files = {os.path.realpath(file) for file in files}
        self.functions = set(functions or [])

    def pytest_ignore_collect(self, collection_path):
        is_other_file = collection_path.is_file() and os.path.realpath(collection_path) not in self.files
        # False would overrule the user's own --ignore.
        return True if is_other_file and collection_path.name != "__init__.py" else None

    def pytest_collection_modifyitems(self, items):
        wanted = {path for path in {item.path for item in items} if os.path.realpath(path) in self.files}
        items[:] = [
            item
            for item in items
            if item.path in wanted and (not self.functions or split_id(item.nodeid)[1] in self.functions)
        ]

    def pytest_sessionstart(self, session):
        drop_coverage_threshold(session.config)

    def pytest_sessionfinish(self, session):
        if session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0


class KeepingGoing:
    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config):
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        config.option.lf = config.option.stepwise = False

    def pytest_sessionstart(self, session):
        drop_coverage_threshold(session.config)


def drop_coverage_threshold(config):
    options = getattr(config.pluginmanager.getplugin("_cov"), "options", None)
    if options is not None:
        options.cov_fail_under = 0


def skip_reason(report):
    if hasattr(report, "wasxfail"):
        return "expected to fail: " + report.wasxfail if report.wasxfail else "expected to fail"
    reason = report.longrepr[2] if isinstance(report.longrepr, (tuple, list)) else str(report.longrepr)
    return reason.replace("Skipped: ", "", 1)


def failure(report):
    """Returns a failure's message, and its frames from the innermost outwards."""
    text = report.longreprtext
    entries = getattr(getattr(report.longrepr, "reprtraceback", None), "reprentries", [])
    crash = getattr(report.longrepr, "reprcrash", None)
    places = [crash] + [getattr(entry, "reprfileloc", None) for entry in reversed(entries)]
    trace = "\n".join("%s:%s" % (place.path, place.lineno) for place in places if place)
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    message = crash.message if crash else "\n".join(errors) or text
    return {"output": message[:KEPT], "trace": (trace or text)[:KEPT]}


class Reporter:
    def __init__(self, config):
        self.config = config
        self.file = None
        self.results = {}
        self.paths = {}
        self.interrupted = False

    def write(self, **event):
        if not self.file:
            self.file = open(os.path.join(HERE, "%d.jsonl" % time.time_ns()), "w", encoding="utf-8")
        self.file.write(json.dumps(event) + "\n")

    def end(self, partial):
        self.write(event="end", partial=partial)
        self.file.close()

    def path(self, node_id):
        return self.paths.get(node_id) or os.path.join(str(self.config.rootpath), node_id.partition("::")[0])

    def pytest_itemcollected(self, item):
        self.paths[item.nodeid] = str(item.path)

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(event="broken", file=self.path(report.nodeid), **failure(report))

    def pytest_runtest_logreport(self, report):
        """Folds set-up, call, teardown and subtests into one result. An attempt that is rerun does not count."""
        if report.outcome == "rerun":
            self.results.pop(report.nodeid, None)
        elif self.results.get(report.nodeid, {}).get("status") == "failed":
            return
        elif report.failed:
            self.results[report.nodeid] = dict(status="failed", **failure(report))
        elif report.skipped:
            self.results[report.nodeid] = dict(status="skipped", output=skip_reason(report)[:KEPT])
        elif report.when == "call":
            self.results[report.nodeid] = dict(status="passed")

    def pytest_keyboard_interrupt(self):
        self.interrupted = True

    def pytest_internalerror(self):
        self.interrupted = True

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session):
        for node_id, result in self.results.items():
            name, function = split_id(node_id)
            group = function if function != name else ""
            self.write(event="test", file=self.path(node_id), name=name, group=group, **result)
        stopped = self.interrupted or session.shouldfail or session.shouldstop or session.exitstatus not in (0, 1, 5)
        remembers = getattr(self.config.option, "lf", False) or getattr(self.config.option, "stepwise", False)
        # A run that ends early and claims success has lost the rest of its tests.
        self.end(partial=bool(stopped and session.exitstatus != 0 or remembers))
