import contextlib
import io
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import devs_studio as devs
import numpy
import pandas
from pandas.testing import assert_frame_equal

ROOT = Path(__file__).resolve().parents[2]
MMC = ROOT / "resources/examples/mmc.devs.json"


def command_line(*words):
    out = subprocess.check_output([Path(os.environ["DEVS_BUILD"]) / "bin/devs", *words])
    return pandas.read_csv(io.BytesIO(out), float_precision="round_trip", low_memory=False)


def scripted(script, until=None):
    model = devs.Model(inputs=["in"], outputs=["out"], until=until)
    model.define("Own", script, inputs=["in"], outputs=["out"], parameters={"gain": 1})
    model.add("a", "Own")
    model.connect("in", "a.in")
    model.connect("a.out", "out")
    return model


def shop():
    model = devs.Model("Shop", inputs=["arrive"], outputs=["done"], parameters={"service": 3})
    model.add("till", "queueing.Station", service="=service", capacity=math.inf)
    model.connect("arrive", "till.in")
    model.connect("till.out", "done")
    return model


def mean_line(model, seed):
    return model.run(1000, seed=seed, watch="/station.waiting").table["/station.waiting"].mean()


def failure_of(model):
    try:
        model.run()
    except devs.RunError as error:
        return str(error)


class SameNumbersTest(unittest.TestCase):
    def test_a_run(self):
        run = devs.load(MMC).run(until=1000, seed=2, set={"servers": numpy.int64(2)}, watch=["/station.waiting"],
                                 trace=True, jobs=True)
        call = ["run", MMC, "--until=1000", "--seed=2", "--set=servers=2"]
        assert_frame_equal(run.table, command_line(*call, "--watch=/station.waiting", "--table=-"), check_exact=True)
        for frame, option in [(run.results, "--results=-"), (run.trace, "--trace=-"), (run.jobs, "--job-log=-")]:
            assert_frame_equal(frame, command_line(*call, option), check_exact=True)

    def test_an_experiment(self):
        made = devs.load(MMC).experiment(5, sweep={"servers": range(1, 3)}, responses=["/station.waiting:mean"],
                                         until=2000, warmup=10)
        call = ["experiment", MMC, "--replications=5", "--sweep=servers=1,2", "--response=/station.waiting:mean",
                "--until=2000", "--warmup=10"]
        for frame, option in [(made.summary, "--out=-"), (made.runs, "--runs=-"), (made.differences, "--differences=-")]:
            assert_frame_equal(frame, command_line(*call, option), check_exact=True)

    def test_the_saved_experiment(self):
        assert_frame_equal(devs.load(MMC).experiment(2).summary, command_line("experiment", MMC, "--replications=2"))

    def test_a_live_run_whenever_it_is_first_read(self):
        addresses = ["/x.x", "/y.out", "/x.changes"]
        model = devs.load(ROOT / "resources/examples/lotka-volterra.devs.json")
        table = model.run(watch=addresses, every=10).table
        live = model.start()
        for row in range(3, 11):
            live.advance(10 * row)
            live = live.fork()
            self.assertEqual([live.time] + [live[address] for address in addresses], list(table.iloc[row]))

    def test_texts_stay_as_they_are(self):
        given = pandas.DataFrame({"time": [1, 2], "port": "in", "value": ["-a", "NA b"]})
        run = scripted("function external(s, e, bag) s.last = bag:last('in') end").run(watch="/a.last", input=given)
        self.assertEqual(list(run.table["/a.last"][1:]), ["-a", "NA b"])


class LiveTest(unittest.TestCase):
    def test_stepping_injecting_and_waiting_for_an_output(self):
        live = shop().start()
        live.advance(50)
        live.inject("arrive", {"id": 1})
        live.inject("/till.in", {"id": 2})
        self.assertTrue(live.step())
        self.assertEqual((live.time, live["/till.waiting"]), (50, 1))
        self.assertEqual(live.next_output("done", until=52), [])
        self.assertEqual(live.time, 52)
        other = live.fork()
        for run in (live, other):
            self.assertEqual([(run.next_output("done")[0]["id"], run.time) for _ in range(2)], [(1, 53), (2, 56)])
        self.assertEqual((live.next_output("done"), live.finished, live.step()), ([], True, False))

    def test_time_passes_in_a_loop_that_injects_and_steps(self):
        live = shop().start()
        for job in range(4):
            live.inject("arrive", job)
            live.step()
        self.assertEqual(live.time, 9)

    def test_a_fork_draws_what_its_original_would(self):
        live = devs.load(MMC).start(seed=2)
        live.advance(500)
        other, disturbed = live.fork(), live.fork()
        disturbed.inject("/station.in", 1)
        for run in (disturbed, live, other):
            run.advance(5000)
        self.assertEqual(live["/station.out"], other["/station.out"])
        self.assertNotEqual(live["/station.out"], disturbed["/station.out"])

    def test_values_and_live_parameters_go_both_ways(self):
        live = scripted("function external(s, e, bag, p) emit('out', {bag:last('in'), p.gain}) end").start()
        live.inject("/a.gain", 2.5)
        for value in (True, 3, 0.5, "é", [1, [2]], {"a": {"b": 1}}):
            live.inject("in", value)
            self.assertEqual(repr(live.next_output("out")), repr([[value, 2.5]]))

    def test_faults_in_a_call_leave_the_run_usable(self):
        live = shop().start()
        live.advance(5)
        for message, call in [("it has arrive", lambda: live.inject("arive", 1)), ("waiting", lambda: live["/till.wating"]),
                              ("cannot go back", lambda: live.advance(4)), ("cannot go back", lambda: live.advance(math.nan))]:
            self.assertRaisesRegex(ValueError, message, call)
        self.assertRaises(TypeError, live.inject, "arrive", object())
        self.assertEqual(live.time, 5)


class ModelTest(unittest.TestCase):
    def test_saving_keeps_every_example(self):
        with tempfile.TemporaryDirectory() as folder:
            for example in (ROOT / "resources/examples").iterdir():
                devs.load(example).save(Path(folder) / "copy.json")
                self.assertEqual(devs.load(Path(folder) / "copy.json").data, devs.load(example).data)
            shop().save(Path(folder) / "shop.json")
            self.assertEqual(devs.load(Path(folder) / "shop.json").check(), [])

    def test_adding_again_replaces(self):
        model = shop()
        model.add("till", "queueing.Station", service=7)
        live = model.start()
        live.inject("arrive")
        live.next_output("done")
        self.assertEqual(live.time, 7)

    def test_errors_carry_our_messages(self):
        model = shop()
        model.add("other", "queueing.Station", servres=2)
        self.assertRegex(model.check()[0], "servres")
        self.assertRaisesRegex(devs.ModelError, "servres", model.run)
        self.assertRaisesRegex(devs.ModelError, "README.md", devs.load, ROOT / "README.md")
        broken = scripted("function ta() return 1 end\nfunction internal(s) error('broken') end", until=2)
        self.assertRaisesRegex(devs.RunError, "at time 1.*/a.*line 2.*broken", broken.run)
        with self.assertRaisesRegex(devs.RunError, "broken") as caught:
            broken.experiment(2, responses="/a.out:count")
        self.assertEqual(len(caught.exception.partial.runs), 2)

    def test_scripts_print_to_standard_error(self):
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            scripted("function ta() return 1 end function internal() print('100%s') end", until=1).run()
        self.assertEqual(printed.getvalue(), "1 /a: 100%s\n")

    def test_the_outline_keeps_names_as_text(self):
        model = shop()
        model.add("<b>", "queueing.Sink")
        self.assertIn("till: queueing.Station", repr(model))
        self.assertIn("&lt;b&gt;", model._repr_html_())

    def test_the_sweep_example(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_output([sys.executable, ROOT / "resources/python/sweep.py"], cwd=folder)
            self.assertTrue((Path(folder) / "sweep.png").exists())


class ConcurrencyTest(unittest.TestCase):
    def test_another_thread_can_send_ctrl_c_to_an_endless_run(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        model = devs.load(MMC)
        live = model.start(math.inf)
        for call in (lambda: model.run(math.inf), lambda: live.advance(math.inf), lambda: model.experiment(until=1e9)):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()
        self.assertTrue(live.step())

    def test_python_can_exit_while_a_thread_runs(self):
        subprocess.run([sys.executable, "-c", f"""if True:
            import devs_studio, threading, time
            live = devs_studio.load({str(MMC)!r}).start(1e9)
            threading.Thread(target=live.advance, args=[1e9], daemon=True).start()
            time.sleep(0.2)"""], check=True)

    def test_processes_give_the_same_numbers(self):
        model = devs.load(MMC)
        expected = [mean_line(model, seed) for seed in (1, 2)]
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual(pool.starmap(mean_line, [(model, 1), (model, 2)]), expected)

    def test_an_endless_script_is_stopped_in_a_forked_process(self):
        scripted("function ta() return 1 end", until=1).run()
        endless = scripted("function ta() return 1 end function internal() while true do end end", until=1)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertIn("10 s", pool.apply_async(failure_of, [endless]).get(timeout=200))


if __name__ == "__main__":
    unittest.main()
