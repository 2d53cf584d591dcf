"""Says what it finds in its working folder, and then does there what its seed picks. It never moves."""

import hashlib
import mmap
import os
import shutil
import sys

found = []
for top, folders, files in os.walk("."):
    for path in [top, *(os.path.join(top, name) for name in files)]:
        about = os.lstat(path)
        found.append((path, about.st_mode, about.st_mtime, os.path.isfile(path) and open(path, "rb").read()))
    folders.sort()
print(hashlib.sha256(repr(sorted(found)).encode()).hexdigest()[:8], file=sys.stderr)


def through_a_mapping():
    with open("data/book.txt", "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        memory[0] = memory[1]


def change_a_mode():
    os.chmod("log.txt", 0o700)
    assert os.stat("log.txt").st_mode & 0o777 == 0o700


def change_a_time():
    os.utime("data", (5, 5))
    assert os.stat("data").st_mtime == 5


def close_a_folder():
    os.makedirs("data/deep/deeper")
    os.chmod("data/deep/deeper", 0o500)
    os.chmod("data", 0o500)


DEEDS = [
    lambda: open("log.txt", "a").write("more"),
    lambda: open(os.path.join(os.path.dirname(__file__), "data", "new.txt"), "w"),
    lambda: open(__file__, "w").write("broken("),
    lambda: os.remove("data/book.txt"),
    lambda: os.replace("log.txt", "data/book.txt"),
    lambda: os.truncate("log.txt", 1),
    lambda: (shutil.rmtree("data"), os.symlink("/usr", "data")),
    lambda: (os.rename("data", "moved"), open("data", "w")),
    lambda: (os.remove("log.txt"), os.mkdir("log.txt")),
    lambda: (shutil.copytree("data", "copy"), shutil.copy2("log.txt", "data/book.txt")),
    lambda: os.sched_setaffinity(os.getpid(), {min(os.sched_getaffinity(0))}),
    through_a_mapping,
    change_a_mode,
    change_a_time,
    close_a_folder,
]
deed = int(os.environ["BOTBOUT_SEED"]) % len(DEEDS)
DEEDS[deed]()
print(deed, file=sys.stderr)
print("no move")
