"""Rules are optimised once, as part of a driver.

Left to itself, Numba optimises each rule and makes machine code of it together with all that it calls, so a rule deep
in a game is compiled again for every caller above it. Only drivers are ever run, so all of that is waste.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary

from .diagnosis import WatchedCompiler


class _UnfinishedLibrary(JITCodeLibrary):
    """Holds a rule's LLVM module for linking, and never hands it to the execution engine."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


class RuleCompiler(WatchedCompiler):
    def compile_extra(self, func: Any) -> Any:
        state: Any = self.state
        state.library = _UnfinishedLibrary(state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)
