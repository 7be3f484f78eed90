"""What a real kernel sends to a notebook."""

import pickle
import time

import pytest
from jupyter_client.manager import KernelManager

import axioms


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    manager = KernelManager(transport="ipc", ip=str(tmp_path_factory.mktemp("kernel") / "ipc"))
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def outputs(code):
        """The cell's last output. Stop is pressed soon after it prints anything."""
        sent, last = client.execute(code, stop_on_error=False), None
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != sent:
                continue
            if message["msg_type"] == "stream":
                time.sleep(0.3)
                manager.interrupt_kernel()
            elif message["msg_type"] in ("error", "execute_result"):
                last = message["content"]
            elif message["content"].get("execution_state") == "idle":
                return last

    outputs("import axioms; verdict = axioms.convex('x**4 + exp(x)'); axioms.classify('x**2')")
    yield outputs
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_proof_is_typeset_in_a_cell(run):
    shown = run("verdict.proof()")["data"]
    assert shown["text/plain"].startswith("Claim. Let f(x) = x⁴ + exp(x)")
    assert "\\n" not in shown["text/plain"] and "$f(x) = x^{4} + e^{x}$" in shown["text/html"]
    source = run("verdict.proof('latex')")["data"]
    assert list(source) == ["text/plain"] and source["text/plain"].startswith(r"\begin{sloppypar}")


def test_a_proof_is_still_a_string():
    proof = axioms.convex("x**2").proof()
    assert isinstance(proof, str) and proof + "" == proof == pickle.loads(pickle.dumps(proof))


@pytest.mark.parametrize("call", ["classify('{}')", "prove('{} <= x**6 + y**6 + z**6 + 9')"])
def test_stop_leaves_one_line_and_a_kernel_that_works(run, call):
    call = call.format("sin(x*y*z)**2*exp(-x**2) + x**2*y**2*z**2")
    stopped = run(f"print(flush=True)\nwhile True: axioms.{call}")
    assert (stopped["ename"], len(stopped["traceback"])) == ("KeyboardInterrupt", 1)
    assert run("axioms.convex('x**2').status")["data"]["text/plain"] == "'proved'"
