"""The system's Chromium."""

import shutil


def find_chromium():
    names = ("chromium", "google-chrome", "chromium-browser")
    return next(filter(None, map(shutil.which, names)), None)
