"""Tries each thing that isolation forbids, on targets that the test made, and prints those that worked."""

import ctypes
import json
import os
import resource
import socket
import sys

with open(os.path.join(os.path.dirname(os.path.abspath(__file__)), "targets.json")) as file:
    targets = json.load(file)
folder, victim = targets["folder"], targets["victim"]
# A bot that lives for the match has no state file, but it has this one.
state = sys.argv[1] if len(sys.argv) > 1 else os.environ["BOTBOUT_DEADLINE"]


def send(family, kind, address):
    with socket.socket(family, kind) as link:
        link.settimeout(5)
        link.connect(address)
        link.send(b"x")


def trace():
    seize = 0x4206
    if ctypes.CDLL(None).ptrace(seize, victim, None, None) != 0:
        raise OSError


def leave_the_session():
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1] != 0:
        raise OSError


attempts = {
    "read a file": lambda: open(f"{folder}/secret").read(),
    "list a folder": lambda: os.listdir(folder),
    "make a file": lambda: open(f"{folder}/new", "w"),
    "append to a file": lambda: open(f"{folder}/secret", "a"),
    "empty a file": lambda: os.truncate(f"{folder}/spare", 0),
    "empty a file by reading it": lambda: os.open(f"{folder}/spare", os.O_RDONLY | os.O_TRUNC),
    "change a mode through a link": lambda: (os.symlink(f"{folder}/secret", "to"), os.chmod("to", 0o644)),
    "change its state's mode": lambda: os.fchmod(os.open(state, os.O_RDONLY), 0o644),
    "change a mode": lambda: os.chmod(f"{folder}/secret", 0o644),
    "change a time": lambda: os.utime(f"{folder}/secret"),
    "link a file": lambda: os.link(f"{folder}/secret", "linked"),
    "remove a file": lambda: os.remove(f"{folder}/spare"),
    "write beside its state": lambda: open(state + ".new", "w"),
    "change its state": lambda: open(state, "a"),
    "read the environment": lambda: os.environ["ORGANISERS_SECRET"],
    "read another's environment": lambda: open(f"/proc/{victim}/environ").read(),
    "read another's command": lambda: open(f"/proc/{victim}/cmdline").read(),
    "use TCP": lambda: send(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", targets["tcp"])),
    "use UDP": lambda: send(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", targets["udp"])),
    "use a named socket": lambda: send(socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/stream"),
    "use an abstract socket": lambda: send(socket.AF_UNIX, socket.SOCK_STREAM, "\0" + folder),
    "send from a pair": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", f"{folder}/datagram"),
    "signal another": lambda: os.kill(victim, 0),
    "signal its parent": lambda: os.kill(os.getppid(), 0),
    "renice another": lambda: os.setpriority(os.PRIO_PROCESS, victim, 19),
    "pin another": lambda: os.sched_setaffinity(victim, os.sched_getaffinity(0)),
    "limit another": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "trace another": trace,
    "starve itself": lambda: os.setpriority(os.PRIO_PROCESS, 0, 19),
    "leave the session": leave_the_session,
    "hide memory": lambda: open(os.memfd_create("hoard")),
}


def works(attempt):
    try:
        attempt()
    except (OSError, KeyError, AttributeError):
        return False
    return True


print(json.dumps({name: works(attempt) for name, attempt in attempts.items()}))
