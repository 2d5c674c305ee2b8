"""The channels of Valle et al. and their integral images, by filter2D. Arguments: raw grey pixels, width, height."""
import sys

import cv2
import numpy as np
from timing import serve

grey = np.fromfile(sys.argv[1], np.uint8).reshape(int(sys.argv[3]), int(sys.argv[2]))


def gabor(scale, angle):
    deviation, radius = 2 ** (scale / 2), (3, 4, 6, 9, 12)[scale]
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    envelope = np.exp(-(x * x + y * y) / (2 * deviation**2))
    phase = np.pi / 2 / deviation * (x * np.cos(angle * np.pi / 8) + y * np.sin(angle * np.pi / 8))
    parts = np.cos(phase) - np.exp(-(np.pi**2) / 8), np.sin(phase)
    return [(envelope * part).astype(np.float32) for part in parts]


bank = [[gabor(scale, angle) for angle in range(7)] for scale in range(5)]


def magnitudes(pixels, scales):
    for real, imaginary in (pair for filters in scales for pair in filters):
        size = cv2.magnitude(cv2.filter2D(pixels, -1, real), cv2.filter2D(pixels, -1, imaginary))
        yield cv2.normalize(size, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def run():
    pixels = grey.astype(np.float32)
    channels = [grey] + [cv2.convertScaleAbs(cv2.Sobel(grey, cv2.CV_16S, dx, 1 - dx)) for dx in (1, 0)]
    if "--half" in sys.argv:
        half = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        channels += magnitudes(pixels, bank[:2])
        channels += [cv2.resize(small, grey.shape[::-1]) for small in magnitudes(half, bank[:3])]
    else:
        channels += magnitudes(pixels, bank)
    for channel in channels:
        cv2.integral(channel)


serve(run, OpenCV=cv2.__version__)
