"""Prints the medians of kokkr-bench runs as ratios to zgemm and stream.

usage: summarise.py RUN.json...
"""

import argparse
import json
import re
import statistics
from collections import defaultdict
from pathlib import Path

RATIOS = ("vectors", "hidden", "over_ffts", "over_better", "with_trials", "cpu_share")
COUNTERS = ("real_time", "flops", "bytes_per_second", *RATIOS)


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
                    name = re.sub(r"/(iterations:\d+|real_time)", "", entry["name"])
                    samples[name][counter].append(entry[counter])
        self.results = {
            name: {counter: statistics.median(values) for counter, values in counters.items()}
            for name, counters in sorted(samples.items())
        }

    def figures(self, result: dict[str, float]) -> str:
        for counter, unit, limit in (
            ("flops", "GFlop/s", "zgemm"),
            ("bytes_per_second", "GB/s", "stream"),
        ):
            if counter not in result:
                continue
            rate = f"{result[counter] / 1e9:10.1f} {unit:8}"
            if limit not in self.results:
                return rate
            return f"{rate}{result[counter] / self.results[limit][counter]:6.3f} of {limit}"
        return "".join(f"{result[ratio]:10.3f} {ratio}" for ratio in RATIOS if ratio in result)

    def print_table(self) -> None:
        print(f"{self.machine:44}{'microseconds':>13}")
        for name, result in self.results.items():
            print(f"{name:44}{result['real_time']:13.1f}{self.figures(result)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    for path in parser.parse_args().runs:
        Run(path).print_table()


if __name__ == "__main__":
    main()
