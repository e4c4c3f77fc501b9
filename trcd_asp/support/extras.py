"""Optional dependencies."""

from importlib.util import find_spec

from trcd_asp.errors import TrcdError


def require_extra(module: str, extra: str) -> None:
    """Fail with the install command unless the top-level `module` is installed."""
    if find_spec(module) is None:
        raise TrcdError(
            f"this needs {module}, from the {extra!r} extra; "
            f'in your clone of trcd-asp, run: pip install ".[{extra}]"'
        )
