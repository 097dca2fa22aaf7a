"""Sweep the number of servers, and plot the mean wait with its 95% interval: sweep.py [PICTURE]"""
import sys
from pathlib import Path

import devs_studio as devs

model = devs.load(Path(__file__).parent.parent / "examples/mmc.devs.json")
summary = model.experiment(replications=20, sweep={"servers": range(1, 5)}, responses=["/station.out.wait:mean"],
                           warmup=5000).summary
print(summary)

axes = summary.plot.bar(x="servers", y="mean", yerr=summary["ci95_high"] - summary["mean"], ylabel="mean wait",
                        legend=False, rot=0)
axes.figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "sweep.png")
