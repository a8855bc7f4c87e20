"""What the lab's processes and the site's workers share. It loads none of the lab, so an idle worker stays small."""

import multiprocessing
import os
import threading


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def die_with_parent() -> None:
    """Have this process end as soon as the one that started it does, however that ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
