import base64
import html
import itertools
import json
import re
import shutil
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from invented_results import CPU, GPU, bare_case, results, swept
from matplotlib.figure import Figure
from PIL import Image

from textune._report import labelling

HOSTILE = '_</script><img src=x onerror="document.title=1"> $\\frac{1$ {{7*7}} -- \x07 测'

# Appended to the page: uses the table as a reader would, and leaves what it saw in the title.
READER = """<script>addEventListener("load", () => {
  const part = (selector) => document.querySelector("#cases " + selector);
  const column = (n) => [...part("tbody").rows].map((row) => row.cells[n].textContent);
  const seen = { title: document.title, widths: [...document.images].map((i) => i.naturalWidth) };
  seen.first = column(0);
  part(".next").click();
  seen.second = column(0);
  part("th:nth-child(4) button").click();
  seen.rising = column(3);
  part("th:nth-child(4) button").click();
  seen.falling = column(3);
  part("input").value = "UNSUPPORTED onerror";
  part("input").dispatchEvent(new Event("input"));
  seen.reasons = column(8);
  document.title = btoa(encodeURIComponent(JSON.stringify(seen)));
});</script>"""


@pytest.fixture
def report(textune, write_spec, tmp_path):
    def draw(*documents, flags=()):
        paths = [write_spec(document, f"run{n}.json") for n, document in enumerate(documents)]
        done = textune("report", *paths, "-o", "out/report.html", "--plots", "plots", *flags)
        assert done.stderr == ""
        return (tmp_path / "out/report.html").read_text()

    return draw


def answer_of(page):
    return html.unescape(re.search("<h1>(.*)</h1>", page)[1])


def rows_of(page, table):
    section = page[page.index(f'<section id="{table}"') :]
    return json.loads(re.search('<script type="application/json">(.*)</script>', section)[1])


def plot_text(tmp_path, name):
    """Matplotlib draws letters as outlines, and keeps each string in a comment."""
    return re.findall("<!-- (.*?) -->", (tmp_path / f"plots/{name}.svg").read_text())


def test_a_given_picture_is_shown_under_its_name_and_never_replaced(report, textune, tmp_path):
    picture = tmp_path / "<b> floor.png"
    Image.new("L", (3, 2)).save(picture)
    content = picture.read_bytes()
    page = report(swept({"pattern.angle": [0]}), flags=["--picture", picture])
    assert base64.b64encode(content).decode() in page
    assert "&lt;b&gt; floor" in page
    assert "<b> floor" not in page

    def refusal(given, output):
        return textune("report", "run0.json", "--picture", given, "-o", output, status=2).stderr

    assert "floor.png" in refusal(picture, picture)
    assert picture.read_bytes() == content
    assert "is not a PNG file" in refusal("run0.json", "other.html")
    assert "absent.png can't be read" in refusal("absent.png", "other.html")


def test_a_run_with_data_for_every_plot_gets_every_plot(report, tmp_path):
    page = report(
        swept(
            {"image.format": ["unorm8", "f64"], "sampler.filter": ["point", "linear"]},
            {"image.extent": [[64, 64], [4096, 4096]]},
            {"pattern.angle": [0, 90], "pattern.scale": [1, 2]},
            {"sampler.anisotropy": [1, 16]},
        ),
        swept({"pattern.angle": [0]}, devices=[CPU]),
    )
    names = {"versus", "variants", "heat-map-1", "working-set", "crossover-angle", "filtering"}
    names |= {"crossover-scale", "error", "break-even", "progress", "devices", "bytes-a-texel"}
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {
        f"{name}.{suffix}" for name in names for suffix in ("png", "svg")
    }
    assert page.count('src="data:image/png') == len(names)
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert plot_text(tmp_path, "heat-map-1").count("n/a") == 2
    assert {"cached texel rate", "copy bandwidth"} <= set(plot_text(tmp_path, "working-set"))


def test_formats_stand_in_bands_by_their_own_size_whatever_copy_won(report, tmp_path):
    cases = [bare_case(n, "global", 2, {"image.format": n}) for n in ("f16x4", "bc7", "bc1_srgb")]
    copy = {"storage": "array", "packing": "decoded"}
    cases.append(bare_case("bc7", "array", 1, {"image.format": "bc7"}, variant=copy))
    report(results(cases))
    text = plot_text(tmp_path, "bytes-a-texel")
    assert [word for word in text if word.endswith(" B")] == ["0.5 B", "1 B", "8 B"]
    assert text[:3] == ["bc1_srgb", "bc7", "f16x4"]
    assert "a decoded copy" in map(str.strip, text)


def test_one_case_with_only_the_promised_keys_is_enough(report):
    page = report(results([bare_case("warp", "global", 1.5)]))
    assert answer_of(page) == "Only global variants gave a result: the best took 1.5 ms."
    assert page.index("Invented CPU is a CPU") < page.index("<img")


def test_the_answer_counts_wins_and_ties_and_never_a_wrong_case(report, tmp_path):
    times = {"f32": (3, 1), "f16": (1, 2), "u8": (1, 1.005), "u16": (2, 1)}
    cases = [
        bare_case(name, storage, time_ms, {"image.format": name}, GPU)
        for name, pair in times.items()
        for storage, time_ms in zip(("global", "array"), pair, strict=True)
    ]
    cases.append(bare_case("f16", "linear", 0.1, {"image.format": "f16"}, GPU, status="wrong"))
    page = report(results(cases, [GPU]))
    assert answer_of(page) == (
        "On Invented GPU, textures are faster in 2 of 4 problems (by up to 3.00x), global loads "
        "are faster in 1 (by up to 2.00x) and there is no measurable difference in 1."
    )
    assert "is a CPU" not in page
    assert {"3.00", "0.50", "= 1.00"} <= set(plot_text(tmp_path, "heat-map"))


def test_a_wide_gap_whose_intervals_overlap_is_too_noisy_rather_than_a_tie(report, tmp_path):
    def pair(name, texture_ms, interval_ms):
        settings = {"image.format": name}
        return [
            bare_case(name, "global", 1, settings, interval_ms=[1, 1]),
            bare_case(name, "array", texture_ms, settings, interval_ms=interval_ms),
        ]

    # Some of f16's samples were disturbed, but global loads are far slower even at their best.
    cases = pair("f32", 0.85, [0.2, 1.25]) + pair("f16", 0.5, [0.5, 1.5]) + pair("u8", 2, [1, 3])
    page = report(
        results(
            cases,
            best=[{"case": "u8/global", "verdict": "No measurable difference: use a pointer."}],
        )
    )
    assert answer_of(page) == (
        "On Invented CPU, the times are too noisy to tell in 2 of 3 problems and textures are "
        "faster in 1 (by up to 2.00x)."
    )
    unrecorded, _, recorded = (row[-1] for row in rows_of(page, "problems"))
    assert unrecorded.startswith("Too noisy to tell: a texture is 0.80x to 5.00x as fast")
    assert recorded == "Too noisy to tell: use a pointer."
    assert "1.18× too noisy" in plot_text(tmp_path, "versus")
    assert "? 1.18" in plot_text(tmp_path, "heat-map")


def test_set_up_counts_where_the_problem_gives_its_reuse(report, tmp_path):
    cases = [bare_case("warp", "global", 2), bare_case("warp", "array", 1, setup_ms=30)]
    for case in cases:
        case["problem"]["reuse"] = 10
    page = report(results(cases))
    assert answer_of(page) == "Use global loads: they are 2.00x as fast as a texture."
    assert any("from launch 30" in text for text in plot_text(tmp_path, "break-even"))


def test_a_dropped_cases_early_time_is_not_set_against_the_winners(report, tmp_path):
    cases = [
        bare_case("warp", "linear", 0.77, status="dropped", reason="1.1x", evaluation=1),
        bare_case("warp", "surface", 5, status="dropped", reason="5x", evaluation=2),
        bare_case("warp", "global", 1, evaluation=3),
        bare_case("warp", "array", 2, evaluation=4),
    ]
    page = report(results(cases, best=[{"case": "warp/global"}]))
    assert [row[3] for row in rows_of(page, "cases")] == ["", "", "1", "2"]
    assert "0.77 ms" in rows_of(page, "cases")[0][-1]
    assert [row[:2] for row in rows_of(page, "skipped")] == [["2", "dropped"]]
    assert "linear" not in plot_text(tmp_path, "variants")
    assert "texture, dropped" in [text.strip() for text in plot_text(tmp_path, "progress")]


def test_results_without_a_timed_case_still_give_their_reasons(report):
    assert answer_of(report(results([]))) == "These results hold no cases."
    crashed = bare_case("warp", "array", None, status="crashed", reason="signal 11")
    assert "signal 11" in report(results([crashed]))


def test_history_is_plotted_with_the_commit_of_its_step(report, textune, write_spec, tmp_path):
    for number in range(12):
        run = results([bare_case("warp", "global", 1 if number < 7 else 1.5)])
        textune("history", "past.jsonl", "--add", write_spec(run), "--commit", f"c{number}")
    elsewhere = results([bare_case("warp", "global", 1, device=GPU)], [GPU])
    report(elsewhere, flags=["--history", "past.jsonl"])
    texts = [text.strip() for text in plot_text(tmp_path, "history")]
    assert {"step +50% at c7", "Invented CPU"} <= set(texts)
    assert not any("Invented GPU" in text for text in texts)


def test_the_table_works_in_a_browser_and_the_users_text_stays_text(report, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("no Chromium")
    device = CPU | {"name": HOSTILE}
    settings = {"image.format": HOSTILE}
    cases = [bare_case(f"case{n}", "global", n * 7 % 150 + 1, settings) for n in range(150)]
    cases.append(bare_case(HOSTILE, "array", None, settings, status="unsupported", reason=HOSTILE))
    page = report(results(cases, [device]))
    for drawing in (tmp_path / "plots").glob("*.svg"):
        ElementTree.parse(drawing)
    assert any("$\\frac{1$" in text for text in plot_text(tmp_path, "versus"))

    (tmp_path / "read.html").write_text(page + READER)
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path}/profile"]
    dom = subprocess.check_output(
        [browser, *offline, *flags, "--dump-dom", (tmp_path / "read.html").as_uri()],
        text=True,
        timeout=120,
    )
    seen = json.loads(unquote(base64.b64decode(re.search("<title>(.*)</title>", dom)[1])))
    assert seen["title"] == "textune report"
    assert seen["widths"] == [1500] * page.count("<img alt")
    assert seen["first"] + seen["second"] == [case["id"] for case in cases]
    assert seen["rising"] == [str(n) for n in range(1, 101)]
    assert seen["falling"] == [str(n) for n in range(150, 50, -1)]
    assert seen["reasons"] == [HOSTILE]


@pytest.mark.parametrize(
    "text",
    [
        '{"schema": "textune.results", "vers',
        '{"benchmarks": []}',
        json.dumps(results([]) | {"version": 2}),
    ],
)
def test_a_bad_results_file_is_refused_and_the_old_page_kept(textune, tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    (tmp_path / "report.html").write_text("old")
    done = textune("report", "bad.json", "-o", "report.html", status=2)
    assert "bad.json" in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "report.html").read_text() == "old"


def test_the_page_never_replaces_the_results(textune, write_spec):
    path = write_spec(results([]))
    assert "choose another" in textune("report", path, "-o", path.name, status=2).stderr
    assert json.loads(path.read_text()) == results([])


def test_the_page_is_written_through_a_link_and_never_over_a_folder(textune, write_spec, tmp_path):
    path = write_spec(results([]))
    (tmp_path / "latest.html").symlink_to("today.html")
    textune("report", path, "-o", "latest.html")
    assert "<h1>" in (tmp_path / "today.html").read_text()
    assert "choose another path" in textune("report", path, "-o", ".", status=2).stderr


def test_without_matplotlib_it_says_what_to_install(textune, write_spec):
    no_python = {"TEXTUNE_PYTHON": "false"}
    done = textune("report", write_spec(results([])), "-o", "a.html", status=3, env=no_python)
    assert "pip install matplotlib" in done.stderr
    devices = textune("devices", env=no_python)
    assert "pip install matplotlib" in devices.stdout + devices.stderr


def test_tuned_and_untuned_problems_never_share_a_plot(report, tmp_path):
    untuned = swept({"pattern.angle": [0, 45]})
    for case in untuned["cases"]:
        del case["evaluation"]
    report(untuned, swept({"pattern.angle": [77, 88]}))
    for name, own, other in (("versus", "45", "77"), ("versus-tuned", "77", "45")):
        assert f"angle={own}" in plot_text(tmp_path, name)
        assert f"angle={other}" not in plot_text(tmp_path, name)


def test_a_slower_texture_with_less_set_up_is_ahead_up_to_a_launch(report, tmp_path):
    """The texture saves 10 ms of set-up, and loses 3 ms in each launch."""
    cases = [bare_case("a", "global", 1, setup_ms=11), bare_case("a", "array", 4, setup_ms=1)]
    report(results(cases))
    assert any(text.endswith(": up to launch 3") for text in plot_text(tmp_path, "break-even"))


def test_the_labels_of_marks_that_lie_together_do_not_overlap():
    figure = Figure(layout="constrained")
    panel = figure.subplots()
    panel.set_xticks([0.5, 0.51], ["one tick", "another"])
    panel.set_xlim(0, 1)
    for number in range(6):
        labelling.note(panel, f"{number}× and up", (0.5, 0.5), "black")
    labelling.settle(figure)
    assert all(text.get_visible() for text in panel.texts)
    boxes = [text.get_window_extent() for text in panel.texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert {label.get_rotation() for label in panel.get_xticklabels()} == {90}


def test_long_names_keep_what_tells_the_rows_apart_and_stay_inside_the_picture(report, tmp_path):
    usual = {f"sampler.{key}": "a_long_value" for key in "abcdefg"}
    other = dict.fromkeys(usual, "another_value") | {"pattern.name": "footprint"}
    cases = []
    for pattern, settings in (("warp", usual), ("footprint", other)):
        for angle in (11, 22):
            name = "/".join([pattern, *(f"{k}={v}" for k, v in settings.items()), f"angle={angle}"])
            own = settings | {"pattern.angle": angle}
            cases += [bare_case(name, storage, 1, own) for storage in ("global", "array")]
    report(
        results(cases), swept({"pattern.angle": [1.23456789, 2.3456789], "pattern.scale": [1, 2]})
    )
    assert {"warp angle=11", "footprint angle=22"} <= set(plot_text(tmp_path, "versus"))
    for plot in (tmp_path / "plots").glob("*.png"):
        picture = Image.open(plot).convert("L")
        for x in (0, picture.width - 1):
            assert picture.crop((x, 0, x + 1, picture.height)).getextrema() == (255, 255), plot.name


def test_devices_are_compared_only_on_problems_that_differ_at_most_in_size(report, tmp_path):
    on_cpu = swept({"pattern.angle": [0], "image.extent": [[64, 64]]}, devices=(CPU,))
    report(on_cpu, swept({"pattern.angle": [45]}))
    assert not (tmp_path / "plots/devices.svg").exists()
    report(on_cpu, swept({"pattern.angle": [0, 45]}))
    assert {"64×64", "1024×1024"} <= set(plot_text(tmp_path, "devices"))
