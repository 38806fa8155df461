"""Results files with made-up times, for tests of what is drawn from them."""

import itertools
import math
import random

GPU = {
    "id": "cuda:0",
    "name": "Invented GPU",
    "backend": "cuda",
    "kind": "gpu",
    "l1_bytes": 2**17,
    "l2_bytes": 2**23,
    "copy_gb_per_s": 900,
    "cached_gtexels_per_s": 220,
}
CPU = {"id": "opencl:0", "name": "Invented CPU", "backend": "opencl", "kind": "cpu"}
DEFAULTS = {
    "image.format": "f32",
    "image.extent": [1024, 1024],
    "sampler.filter": "linear",
    "sampler.address": "clamp",
    "sampler.anisotropy": 1,
    "pattern.name": "warp",
    "pattern.angle": 30,
    "pattern.scale": 1,
}


def problem_with(settings):
    problem = {}
    for key, value in (DEFAULTS | settings).items():
        section, name = key.split(".")
        problem.setdefault(section, {})[name] = value
    return problem


def bare_case(name, storage, time_ms, settings=None, device=CPU, **more):
    """A case with only the keys that every results file is promised to have."""
    return {
        "id": f"{name}/{storage}",
        "device": device["id"],
        "problem": problem_with(settings or {}),
        "variant": {"storage": storage},
        "status": "ok",
        "reason": "",
        "samples_ms": [time_ms * factor for factor in (0.99, 1, 1.01)] if time_ms else [],
        "time_ms": time_ms,
        "setup_ms": 0,
        "extra_bytes": 0,
        "max_error": 0,
        **more,
    }


def results(cases, devices=(CPU,), best=()):
    return {
        "schema": "textune.results",
        "version": 1,
        "devices": list(devices),
        "cases": list(cases),
        "best": list(best),
    }


def full_cases(settings, device):
    name = "/".join(f"{key.split('.')[1]}={value}" for key, value in settings.items()) or "warp"
    values = DEFAULTS | settings
    noise = random.Random(name + device["id"])
    texels, taps = math.prod(values["image.extent"]), values["sampler.anisotropy"]
    turn = abs(math.sin(math.radians(values["pattern.angle"]))) * values["pattern.scale"]
    methods = [("global", "load"), ("global", "readonly"), ("linear", "point")]
    methods += [("pitch2d", "hardware"), ("array", "point"), ("array", "hardware")]
    for evaluation, (storage, fetch) in enumerate(methods, 1):
        slowness = (0.6 + turn) * taps if storage == "global" else math.sqrt(taps)
        time_ms = texels / 1e8 * slowness * noise.uniform(1, 1.4)
        case = bare_case(
            f"{name}/{fetch}",
            storage,
            time_ms,
            settings,
            device,
            problem_id=name,
            variant={"storage": storage, "fetch": fetch},
            setup_ms=0 if storage == "global" else texels / 2e7,
            max_error={"hardware": 2e-3, "point": 1e-7}.get(fetch, 0),
            fetches=texels,
            source_bytes=4 * texels,
            output_bytes=4 * texels,
            evaluation=evaluation,
            supersampled_error=0.1 / taps if "sampler.anisotropy" in settings else None,
        )
        if values["image.format"] == "f64" and storage != "global":
            case |= {"status": "unsupported", "reason": "no f64", "time_ms": None, "samples_ms": []}
        yield case


def swept(*grids, devices=(GPU,)):
    """Each grid maps dotted keys to their values, and gives every combination of them."""
    cases = [
        case
        for device in devices
        for grid in grids
        for values in itertools.product(*grid.values())
        for case in full_cases(dict(zip(grid, values, strict=True)), device)
    ]
    return results(cases, devices)
