import os
import subprocess
import sys
from pathlib import Path

import engine

PROGRAM = """
import sys
import numpy as np
from engine.compute.jit import kernel

@kernel
def doubled(values):
    result = np.empty(len(values))
    for index in range(len(values)):
        result[index] = 2 * values[index]
    return result

print(doubled(np.arange(3.0)).sum(), len(doubled.stats.cache_hits), "scipy.linalg" in sys.modules)
"""


def test_a_kernel_is_loaded_without_the_compiler_and_outlives_a_damaged_cache(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    places = {"PYTHONPATH": str(Path(engine.__file__).parents[1]), "NUMBA_CACHE_DIR": str(tmp_path)}

    def run():
        line = [sys.executable, tmp_path / "program.py"]
        return subprocess.run(line, env=os.environ | places, capture_output=True, check=True, text=True).stdout.split()

    assert run()[:2] == ["6.0", "0"]
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert run()[:2] == ["6.0", "0"]
    assert run() == ["6.0", "1", "False"]
