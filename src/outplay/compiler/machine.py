"""Turns a module's text into machine code in this process. Only this file speaks to LLVM."""

import ctypes
import hashlib
from collections.abc import Callable
from functools import cache as once
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from outplay.compiler import cache

_SPEED = 3
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_char_p, *[ctypes.c_int64] * 4)


@once
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target() -> Any:
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu=cpu, features=features, opt=_SPEED, jit=True)


def _parsed(text: str, target: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = _host()[0], str(target.target_data)
    return module


def _compiled(text: str) -> bytes:
    target = _target()
    module = _parsed(text, target)
    module.verify()
    builder = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(_SPEED))
    builder.getModulePassManager().run(module, builder)
    return bytes(target.emit_object(module))


class Library:
    """A module's functions, callable for as long as this object lives.

    The text holds all of the rules, helpers, constants and policies, so code that is cached under
    its digest cannot be stale.
    """

    def __init__(self, text: str, on_compile: Callable[[], None]) -> None:
        made_from = repr((text, _host(), llvmlite.__version__, llvm.llvm_version_info, _SPEED))
        name = hashlib.sha256(made_from.encode()).hexdigest()
        code = cache.read(name)
        if code is None:
            on_compile()
            code = _compiled(text)
            cache.write(name, code)
        target = _target()
        self._engine = llvm.create_mcjit_compiler(_parsed("", target), target)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def function(self, name: str) -> Callable[..., int]:
        """A function that runs with the GIL released."""
        return _ENTRY(self._engine.get_function_address(name))
