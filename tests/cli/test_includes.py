import shutil
import subprocess
import sys


def test_the_include_check_names_each_line_that_points_the_wrong_way(root, tmp_path):
    sources = {
        "src/model/a.hpp": '#include <vector>\n#include "results/results.hpp"\n',
        "src/data/b.cpp": '#include "model/a.hpp"\n#include <cuda.h>\n',
        "src/backends/cuda/c.cpp": "#include <cuda.h>\n#include <CL/cl.h>\n",
        "src/backends/opencl/e.cpp": '#include <CL/cl.h>\n#include "backends/cuda/c.hpp"\n',
        "src/run/f.cpp": 'say("use cuda:0");  // Or OpenCL.\nif (backend == "cuda") return;\n',
        "src/emit/g.cpp": "bool has_views;\nbool is_opencl;\n",
        "kernels/emit/h.h": "#if TEXTUNE_HAS_VIEWS\n#if TEXTUNE_CUDA\n",
        "tuner/d.cpp": '#include "tuner/d.hpp"\n#include "model/a.hpp"\n',
    }
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    shutil.copy(root / "CMakeLists.txt", tmp_path)
    check = [sys.executable, root / "scripts/check_includes.py", tmp_path]
    done = subprocess.run(check, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert {line.split(": ")[0] for line in done.stderr.splitlines()} == {f"{n}:2" for n in sources}
