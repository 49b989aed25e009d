"""The Python half of python_bench.cpp: prints the best of five times for one batch, in milliseconds."""

import sys
import timeit

import numpy as np

import partita

query, tree, rays = sys.argv[1:]
ask = getattr(partita.build(tree), query)
starts, ends = np.fromfile(rays).reshape(-1, 2, 3).swapaxes(0, 1).copy()
places = (starts,) if query in ("locate", "is_solid") else (starts, ends)
print(1000 * min(timeit.repeat(lambda: ask(*places, threads=1), number=1, repeat=5)))
