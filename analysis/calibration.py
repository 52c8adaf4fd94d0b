"""Fit the difficulty weights to a study, and write them to a file for `fextask analyze --calibration FILE`."""

import json
from dataclasses import asdict

import study

import fextask
from fextask import scoring


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument("--name", default="study-1", help="scores are compared only under one name")
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    sessions = study.series(tables, arguments)
    name = f"{arguments.name}-simulated" if arguments.simulated else arguments.name
    calibration, table = scoring.fit_calibration(sessions, tables["witch_trials"], name)

    axes = study.plot()
    axes.hlines(table["feature"], table["ci_low"], table["ci_high"], color="purple")
    axes.plot(table["weight"], table["feature"], "o", color="purple", label="fitted, with its 95% interval")
    axes.plot(table["provisional"], table["feature"], "x", color="black", label="provisional")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="difficulty added (logits)")
    axes.legend(frameon=False, loc="center left")
    study.save("calibration", table, axes, f"difficulty weights from {arguments.protocol}", arguments)
    path = arguments.output / "calibration.json"
    path.write_text(json.dumps(asdict(calibration), indent=2), encoding="utf-8")
    print(f'Use it with: fextask analyze --calibration "{path}"')


if __name__ == "__main__":
    study.run(main)
