"""Made-up runs for tests of the gate's rules. Its rates on real runs come from bench/gate."""

import copy
import json
import random

from invented_results import GPU, bare_case, results


def noisy_run(seed, problems=10, drift=1.0, process_noise=0.02):
    """Three processes a case, which differ by more than the samples within each do."""
    noise = random.Random(seed).lognormvariate
    cases = []
    for problem in range(problems):
        for storage, time_ms in (("global", 2.0), ("array", 1.0)):
            levels = [time_ms * drift * noise(0, process_noise) for _ in range(3)]
            cases.append(
                bare_case(
                    f"p{problem}",
                    storage,
                    time_ms,
                    device=GPU,
                    samples_ms=[level * noise(0, 0.005) for level in levels for _ in range(7)],
                    process_samples=[7, 7, 7],
                    calibration_ms=[0.5 * drift * noise(0, 0.005) for _ in range(21)],
                )
            )
    best = [{"case": f"p{problem}/array", "ties": []} for problem in range(problems)]
    return copy.deepcopy(results(cases, [GPU], best))


def scaled(run, factor, cases=slice(None), keys=("samples_ms",)):
    run = copy.deepcopy(run)
    for case in run["cases"][cases]:
        for key in keys:
            case[key] = [ms * factor for ms in case.get(key, [])]
    return run


def compare(textune, folder, base, new, *flags, status):
    for name, run in (("base.json", base), ("new.json", new)):
        (folder / name).write_text(json.dumps(run))
    return textune("compare", "base.json", "new.json", *flags, status=status)


def verdicts(done):
    return {case["id"]: case["verdict"] for case in json.loads(done.stdout)["cases"]}
