"""Theorem 3's sum by minimum cut beside CVXPY with each installed solver, and the cut's memory.

python benchmarks/theorem3_speed.py
"""

import argparse
import json
import signal
import subprocess

from measure import hardware, in_child, print_markdown, timed

DEGREE = 10
CUT, INTERIOR = "cut", "HIGHS, interior point"


def run(solver: str, labels: int, r: int, limit: int) -> None:
    """Time one solver in this process, from a table to the optimum. Print seconds and value."""
    from axioms.crowd.methods.theorem3_cut import theorem3_cut
    from axioms.crowd.simulation import Crowd, simulate

    table = simulate(Crowd.spammer_hammer(0.3), tasks=labels // DEGREE, l=DEGREE, r=r).table
    if solver == CUT:
        print(json.dumps(timed(lambda: theorem3_cut(table).value, repeats=3)))
        return
    from axioms.crowd.programs import program

    problem = program("theorem3", table).problem
    options = {"highs_options": {"solver": "ipm"}} if solver == INTERIOR else {}
    signal.alarm(limit)
    seconds, value = timed(lambda: problem.solve(solver=solver.split(",")[0], **options))
    print(json.dumps([seconds, value if problem.status == "optimal" else None]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=15, help="seconds allowed to a solver")
    parser.add_argument("--r", type=int, action="append", help="labels a worker")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        solver, labels, r = arguments.child
        run(solver, int(labels), int(r), arguments.limit)
        return
    solvers = in_child("-c", "import cvxpy; print(*cvxpy.installed_solvers())").output.split()
    solvers += [INTERIOR] * ("HIGHS" in solvers)
    rows = []
    for r in arguments.r or [10, 100]:
        base = None
        for solver, labels in [(CUT, 10**5), *((name, 10**5) for name in solvers), (CUT, 10**6)]:
            row = [r, f"{labels:,}", solver]
            try:
                child = in_child(
                    __file__, f"--limit={arguments.limit}", "--child", solver, str(labels), str(r)
                )
            except subprocess.CalledProcessError as error:
                if error.returncode != -signal.SIGALRM:
                    raise
                rows.append(
                    [*row, f"> {arguments.limit}", f"> {arguments.limit / base:.0f}", "", ""]
                )
                continue
            seconds, value = json.loads(child.output)
            base = base or seconds
            found = "not optimal" if value is None else f"{value:.1f}"
            figures = f"{seconds:.3f}", f"{seconds / base:.0f}", f"{child.gigabytes:.2f}", found
            rows.append([*row, *figures])
    print(hardware())
    print_markdown(["r", "Labels", "Solver", "Seconds", "Ratio", "Peak GB", "Value"], rows)


if __name__ == "__main__":
    main()
