"""Prints the medians of kokkr-bench runs as ratios to zgemm, and draws their rooflines.

usage: summarise.py RUN.json... [--roofline PLOT.svg]
"""

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

COUNTERS = ("real_time", "flops", "bytes_per_second", "least_bytes", "vectors")


class Run:
    """One file of --benchmark_out: each benchmark's counters, as medians of its repetitions."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_text())
        context = data["context"]
        self.machine: str = context.get("gpu", f"CPU, {context['host_threads']} threads")
        samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for entry in data["benchmarks"]:
            if entry["run_type"] == "iteration" and not entry.get("error_occurred"):
                for counter in entry.keys() & COUNTERS:
                    samples[entry["name"].removesuffix("/real_time")][counter].append(
                        entry[counter]
                    )
        self.results = {
            name: {counter: statistics.median(values) for counter, values in counters.items()}
            for name, counters in sorted(samples.items())
        }
        self.peak = self.results["zgemm"]["flops"]

    def print_table(self) -> None:
        print(f"{self.machine:44}{'microseconds':>13}{'GFlop/s':>10}{'of zgemm':>10}")
        for name, result in self.results.items():
            if "flops" in result:
                figures = f"{result['flops'] / 1e9:10.1f}{result['flops'] / self.peak:10.3f}"
            elif "vectors" in result:
                figures = f"{result['vectors']:10.2f} vectors"
            else:
                figures = f"{result['bytes_per_second'] / 1e9:10.1f} GB/s"
            print(f"{name:44}{result['real_time']:13.1f}{figures}")

    def draw_roofline(self, axes: Axes) -> None:
        bandwidth = self.results["stream"]["bytes_per_second"]
        corners = [1, self.peak / bandwidth, 100]
        roof = [min(self.peak, bandwidth * intensity) / 1e9 for intensity in corners]
        axes.loglog(corners, roof, color="black", label="stream and zgemm")
        for kernel, marker in (("apply", "o"), ("iteration", "s")):
            points = {
                name.split("/")[1].removeprefix("sources:"): (
                    result["flops"] * result["real_time"] * 1e-6 / result["least_bytes"],
                    result["flops"] / 1e9,
                )
                for name, result in self.results.items()
                if name.startswith(kernel) and name.endswith("block:16")
            }
            axes.plot(*zip(*points.values()), marker, label=kernel)
            for sources, point in points.items():
                shift = (0, 7) if sources == "256" else (0, -13)
                axes.annotate(sources, point, shift, textcoords="offset points", ha="center")
        axes.set_ylim(self.peak / 15e9, self.peak * 1.5e-9)
        axes.set(title=self.machine, xlabel="flop per byte", ylabel="GFlop/s")
        axes.legend(loc="lower right", title="numbers are sources")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--roofline", type=Path)
    arguments = parser.parse_args()
    runs = [Run(path) for path in arguments.runs]
    for run in runs:
        run.print_table()
    if arguments.roofline:
        plt.rcParams["svg.fonttype"] = "none"
        figure = plt.figure(figsize=(5 * len(runs), 4), layout="constrained")
        for index, run in enumerate(runs):
            run.draw_roofline(figure.add_subplot(1, len(runs), index + 1))
        figure.savefig(arguments.roofline, metadata={"Date": None})


if __name__ == "__main__":
    main()
