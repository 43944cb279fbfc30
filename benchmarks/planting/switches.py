"""What the benchmark and the workers of one API tell each other: a byte for each fault, in a file that both map."""

import mmap

# A watched fault corrupts nothing, and becomes MET when a call meets it. An armed one corrupts each such call.
OFF, WATCHED, MET, ARMED = range(4)
# The byte after those of the faults is set when torch has accepted a call whose arguments could not be read.
UNREAD = -1


def switches(path: str) -> mmap.mmap:
    with open(path, "r+b") as file:
        return mmap.mmap(file.fileno(), 0)
