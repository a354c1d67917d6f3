#!/usr/bin/env python3
"""Turn a TrackML event with partial labels into one that `sagitta tune` and `score` read.

    truth_from_labels.py EVENT_PREFIX OUT_PREFIX

It reads the gzipped -hits, -particles, -labels-pixel and -labels-outer tables. Primaries with
three pixel hits and four in all weigh from 0.2 at 0.5 GeV to 1 at 3 GeV, spread over their pixel
hits. Their outer labels are a tracker's and not truth, so together they weigh a quarter as much.
"""

import csv
import gzip
import math
import shutil
import sys
from collections import Counter

OUTER_SHARE = 0.25


def read_table(path: str) -> list[dict[str, str]]:
    with gzip.open(path, "rt", newline="") as file:
        return list(csv.DictReader(file))


def weight_of(particle: dict[str, str], pixel_hits: int) -> float:
    pt = math.hypot(float(particle["px"]), float(particle["py"]))
    is_primary = (int(particle["particle_id"]) >> 24) & 0xFFF == 0
    if not is_primary or pixel_hits < 3 or int(particle["nhits"]) < 4 or pt < 0.05:
        return 0
    return 0.2 + 0.8 * min(max((pt - 0.5) / 2.5, 0), 1)


def convert(event: str, out: str) -> None:
    pixel = read_table(f"{event}-labels-pixel.csv.gz")
    outer = read_table(f"{event}-labels-outer.csv.gz")
    pixel_hits = Counter(row["particle_id"] for row in pixel)
    weights = {
        particle["particle_id"]: weight_of(particle, pixel_hits[particle["particle_id"]])
        for particle in read_table(f"{event}-particles.csv.gz")
    }
    with open(f"{out}-truth.csv", "w") as file:
        file.write("hit_id,particle_id,weight\n")
        for rows, share in ((pixel, 1.0), (outer, OUTER_SHARE)):
            sizes = Counter(row["particle_id"] for row in rows)
            for row in rows:
                particle = row["particle_id"]
                weight = share * weights.get(particle, 0) / sizes[particle]
                file.write(f"{row['hit_id']},{particle},{weight:.6g}\n")
    for kind in ("hits", "particles"):
        shutil.copyfile(f"{event}-{kind}.csv.gz", f"{out}-{kind}.csv.gz")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(sys.argv[1], sys.argv[2])
