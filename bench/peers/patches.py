"""OpenCV's SEEDS and HOG. Arguments: raw RGB pixels, width, height, and the job as JSON."""
import json
import sys

import cv2
import numpy as np
from timing import serve

width, height, job = int(sys.argv[2]), int(sys.argv[3]), json.loads(sys.argv[4])
images = np.fromfile(sys.argv[1], np.uint8).reshape(-1, height, width, 3)
grey = cv2.cvtColor(images[0], cv2.COLOR_RGB2GRAY)
facts = {"OpenCV": cv2.__version__}

settings = job.get("seeds")
if settings:
    shape = [settings[name] for name in ("count", "levels", "prior", "bins")]
    seeds = cv2.ximgproc.createSuperpixelSEEDS(width, height, 3, *shape)
    facts["superpixels"] = seeds.getNumberOfSuperpixels()
hog = cv2.HOGDescriptor((64, 64), (16, 16), (8, 8), (8, 8), 9)
corners = [(x - 32, y - 32) for x, y in job.get("centres", [])]


def superpixels(image):
    seeds.iterate(image, settings["iterations"])
    return seeds.getLabels()


def boundary_recall(labellings, truths):
    """The share of each person's boundary pixels that lie within two pixels of a superpixel's edge, on average."""
    from scipy.io import loadmat

    recalls = []
    for labels, file in zip(labellings, truths):
        edges = np.zeros(labels.shape, np.uint8)
        edges[:, :-1] |= labels[:, 1:] != labels[:, :-1]
        edges[:-1] |= labels[1:] != labels[:-1]
        near = cv2.dilate(edges, np.ones((5, 5), np.uint8))
        for person in loadmat(file)["groundTruth"][0]:
            marked = person["Boundaries"][0, 0] > 0
            recalls.append(near[marked if marked.shape == near.shape else marked.T].mean())
    return f"{100 * np.mean(recalls):.2f}%"


if "truths" in job:
    facts["recall"] = boundary_recall(map(superpixels, images), job["truths"])
    ours = np.fromfile(job["labels"], np.uint16).reshape(-1, height, width)
    facts["recall of SIMD WebAssembly"] = boundary_recall(ours, job["truths"])


def run():
    if settings:
        for image in images[: job.get("timed", 1)]:
            superpixels(image)
    if corners:
        hog.compute(grey, (8, 8), (32, 32), corners)


serve(run, **facts)
