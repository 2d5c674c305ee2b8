"""The native side of nativePeer() in peer.ts."""
import json
import sys
import time

import cv2

cv2.setNumThreads(1)


def serve(run, **facts):
    """Reports `facts`, then times run() for as many seconds as each line of input asks."""
    run()
    print(json.dumps(facts), flush=True)
    for line in sys.stdin:
        calls, wall, cpu = 0, time.perf_counter(), time.process_time()
        while calls == 0 or time.perf_counter() - wall < float(line):
            run()
            calls += 1
        timing = {"wall": (time.perf_counter() - wall) / calls, "cpu": (time.process_time() - cpu) / calls}
        print(json.dumps(timing), flush=True)
