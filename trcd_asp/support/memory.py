"""Keeping freed memory at hand."""

from functools import cache

_LARGE_BLOCK = 31 * 2**20
"""Just under the highest threshold that glibc takes."""


@cache
def reuse_large_blocks() -> None:
    """Let arrays of a few megabytes reuse each other's memory, which saves up to a tenth of the time on data.

    glibc gives a large block back to the system at once, so the next one pays for fresh pages. Once it has
    freed a larger block, it keeps those below that size for the rest of the process (see mallopt(3)).
    """
    bytes(_LARGE_BLOCK)
