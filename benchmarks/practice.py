"""Record the book's questions with an empty cache and with a full one, and weigh them."""

import json
import tempfile
import time
from contextlib import chdir

from joblib import cpu_count

from lecturelib import questions
from lecturetools.publishing.practice.instances import record


def main() -> None:
    wanted = dict.fromkeys(questions.names(), ())
    seconds = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for _ in range(2):
            start = time.perf_counter()
            recorded = record(wanted).values()
            seconds.append(time.perf_counter() - start)
    instances = [instance for each in recorded for instance in each.instances]
    pictures = [picture for each in recorded for picture in each.pictures.values()]
    megabytes = (len(json.dumps(instances)) + sum(map(len, pictures))) / 1e6
    print("| questions | instances | pictures | MB (limit 15) | cold, s (limit 120) | cached, s |")
    print("|--:|--:|--:|--:|--:|--:|")
    print(
        f"| {len(wanted)} | {len(instances)} | {len(pictures)} | {megabytes:.1f} "
        f"| {seconds[0]:.0f} | {seconds[1]:.1f} |"
    )
    print(f"\nThe times are of the clock, on {cpu_count()} cores.")


if __name__ == "__main__":
    main()
