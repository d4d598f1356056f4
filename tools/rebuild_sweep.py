"""Train every model of lesson 08 again and store its risks. It takes some minutes."""

import itertools

from tqdm import tqdm

from tta_lib.course.files import write_whole
from tta_lib.experiments import sweep


def main() -> None:
    rows = [(*sweep.Setting._fields, "seed", *sweep.Risks._fields)]
    for setting, seed in tqdm(list(itertools.product(sweep.settings(), sweep.SEEDS)), unit="model"):
        risks = sweep.measure(setting, seed)
        rows.append((*map(str, setting), str(seed), *(f"{risk:.7g}" for risk in risks)))
    write_whole(sweep.RESULTS, "".join(",".join(row) + "\n" for row in rows).encode())


if __name__ == "__main__":
    main()
