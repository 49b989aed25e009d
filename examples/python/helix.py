"""Two crossing surfaces and a helix through them, drawn by matplotlib alone and by partita. Usage: helix.py OUT.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import partita

x, y = np.meshgrid(np.linspace(-2, 2, 30), np.linspace(-2, 2, 30))
t = np.linspace(-16, 16, 400)
surfaces = {"#4c9be8": (x**2 - y**2) / 4, "#f5a623": x / 2}
helix = np.c_[np.cos(t), np.sin(t), t / 8]

_, (left, right) = plt.subplots(1, 2, figsize=(9, 4.4), subplot_kw={"projection": "3d"}, layout="constrained")
figure = partita.Figure().line(helix, color="#c0182c", width=2)
left.plot(*helix.T, color="#c0182c", linewidth=2)
for color, z in surfaces.items():
    left.plot_surface(x, y, z, color=color, linewidth=0)
    figure.surface(x, y, z, color=color)
figure.plot(right)

ticks = range(-2, 3)
left.set(title="matplotlib", xticks=ticks, yticks=ticks, zticks=ticks)
right.set(title="partita", xticks=ticks, yticks=ticks, zticks=ticks)
plt.savefig(sys.argv[1])
