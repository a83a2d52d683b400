"""A peer that breaks the protocol of docs/shm.md. Node cannot pass descriptors or map them, so this is Python.

Usage: faulty-peer.py FAULT PORT [FIRST_SEED END_SEED]. It prints `ready` once it listens, or what it saw.
"""
import errno
import fcntl
import mmap
import os
import random
import socket
import struct
import sys

CONTROL, RING = 64 << 10, 64 << 10
HEAD, BASE, STATE, CPU, TAIL, WAITS, LISTENER = 0, 4, 8, 12, 128, 256, 384
fault, port = sys.argv[1:3]
listener_name = f"\0verbline-shm1/{port}/127.0.0.1"


def dial(addresses="127.0.0.1/127.0.0.1"):
    peer = socket.socket(socket.AF_UNIX)
    # Its own port is the listener's, which no other test has.
    peer.bind(f"\0verbline-shm1/{port}/{addresses}")
    peer.connect(listener_name)
    status, files, _, _ = socket.recv_fds(peer, 4, 1)
    return peer, struct.unpack("I", status)[0], files


def offer(size, seals, count=1, status=bytes(4)):
    server = socket.socket(socket.AF_UNIX)
    server.bind(listener_name)
    server.listen()
    print("ready", flush=True)
    peer, _ = server.accept()
    file = os.memfd_create("faulty", os.MFD_ALLOW_SEALING)
    os.ftruncate(file, size)
    fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
    socket.send_fds(peer, [status], [file] * count)
    sys.stdin.read()


def scribble(seed):
    """Mixes plausible indexes, which keep the connection alive, with random bytes anywhere."""
    draw = random.Random(seed)
    peer, _, [file] = dial()
    with peer, mmap.mmap(file, 0) as memory:
        os.close(file)
        words = memoryview(memory).cast("I")
        try:
            for _ in range(300):
                kind = draw.random()
                if kind < 0.5:
                    words[HEAD // 4] = (words[(LISTENER + TAIL) // 4] + draw.randrange(RING - 1, RING + 1)) % 2**32
                    words[TAIL // 4] = words[(LISTENER + HEAD) // 4]
                elif kind < 0.7:
                    words[draw.choice([BASE, CPU, WAITS, LISTENER + BASE, LISTENER + WAITS]) // 4] = draw.getrandbits(32)
                elif kind < 0.98:
                    at = draw.randrange(CONTROL, len(memory) - 4096)
                    memory[at : at + 4096] = draw.randbytes(4096)
                else:
                    at = draw.choice([HEAD, STATE, TAIL, draw.randrange(2 * LISTENER)])
                    memory[at : at + 4] = draw.randbytes(4)
                peer.send(b"\0", socket.MSG_DONTWAIT)
                os.sched_yield()
        except OSError:
            pass
        words.release()


def publish(offset, value):
    peer, _, [file] = dial()
    memory = mmap.mmap(file, 0)
    memoryview(memory).cast("I")[offset // 4] = value
    peer.send(b"\0")
    sys.stdin.read()


def overwrite():
    """Sends some bytes, and changes them once the listener has answered."""
    peer, _, [file] = dial()
    memory = mmap.mmap(file, 0)
    memory[CONTROL : CONTROL + RING] = b"a" * RING
    words = memoryview(memory).cast("I")
    words[WAITS // 4] = 1
    words[HEAD // 4] = RING
    peer.send(b"\0")
    peer.recv(1)
    memory[CONTROL : CONTROL + RING] = b"b" * RING
    words[TAIL // 4] = words[(LISTENER + HEAD) // 4]


def shrink():
    _, _, [file] = dial()
    try:
        os.ftruncate(file, 0)
        print("shrunk")
    except OSError as error:
        print(errno.errorcode[error.errno])


whole = CONTROL + 2 * RING
{
    "offer-unsealed": lambda: offer(whole, fcntl.F_SEAL_GROW),
    "offer-empty": lambda: offer(0, fcntl.F_SEAL_SHRINK),
    "offer-odd-size": lambda: offer(whole + 8192, fcntl.F_SEAL_SHRINK),
    "offer-huge": lambda: offer(CONTROL + (2 << 32) + 2 * RING, fcntl.F_SEAL_SHRINK),
    "offer-nothing": lambda: offer(whole, fcntl.F_SEAL_SHRINK, count=0),
    "offer-short-status": lambda: offer(whole, fcntl.F_SEAL_SHRINK, status=b"\0"),
    "head-too-far": lambda: publish(HEAD, RING + 1),
    "head-backwards": lambda: publish(HEAD, 2**32 - 1),
    "tail-past-head": lambda: publish(TAIL, 2 * RING),
    "unknown-state": lambda: publish(STATE, 8),
    "overwrite": overwrite,
    "shrink": shrink,
    "foreign-source": lambda: print(dial("203.0.113.77/127.0.0.1")[1]),
    "other-target": lambda: print(dial("127.0.0.1/127.0.0.2")[1]),
    "no-address": lambda: print(dial("\x1b[2J/127.0.0.1")[1]),
    "scribble": lambda: [scribble(seed) for seed in range(int(sys.argv[3]), int(sys.argv[4]))],
}[fault]()
