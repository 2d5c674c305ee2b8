"""Arguments: raw RGBA pixels, width, height, and one of the kernels below."""
import sys

import cv2
import numpy as np
from timing import serve

width, height = int(sys.argv[2]), int(sys.argv[3])
rgba = np.fromfile(sys.argv[1], np.uint8).reshape(height, width, 4)
grey = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY)


def warp(side):
    steps = np.array([[1.2, -0.4], [0.4, 1.2]])
    corner = (np.array([width, height]) - 1) / 2 - steps @ np.full(2, (side - 1) / 2)
    matrix, target = np.column_stack([steps, corner]), np.empty((side, side), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return lambda: cv2.warpAffine(grey, matrix, (side, side), target, flags, cv2.BORDER_REPLICATE)


smaller = np.empty((height * 4 // 5, width * 4 // 5), np.uint8)
kernels = {
    "grey": lambda: cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY, grey),
    "resize": lambda: cv2.resize(grey, smaller.shape[::-1], smaller),
    "warp 64": warp(64),
    "warp 256": warp(256),
}
serve(kernels[sys.argv[4]], OpenCV=cv2.__version__)
