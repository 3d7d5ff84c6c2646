"""Prints the medians of kokkr-bench runs as ratios to zgemm.

usage: summarise.py RUN.json...
"""

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path

COUNTERS = ("real_time", "flops", "bytes_per_second", "vectors")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    for path in parser.parse_args().runs:
        Run(path).print_table()


if __name__ == "__main__":
    main()
