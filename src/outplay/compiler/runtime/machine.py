"""Turns a module's text into machine code in this process. Only this file speaks to LLVM."""

import ctypes
import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache as once
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from outplay.compiler.runtime import cache

_SPEED = 3
_HELPER = re.compile(rb"(__(?:[a-z]+ti\d|float[a-z]*ti[a-z]f|fix[a-z]+ti))\0")
_DIVISIONS = {"__udivti3": "udiv", "__umodti3": "urem", "__divti3": "sdiv", "__modti3": "srem"}
_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p, *[ctypes.c_int64] * 4)


@once
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def description() -> str:
    """All that decides what code a text becomes."""
    return repr((_host(), llvmlite.__version__, llvm.llvm_version_info, _SPEED))


def _target() -> Any:
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu=cpu, features=features, opt=_SPEED, jit=True)


def _parsed(text: str, target: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = _host()[0], str(target.target_data)
    return module


def assemble(text: str) -> bytes:
    """An object file. Many edits leave the text as it was, so this has a cache of its own."""
    name = hashlib.sha256((description() + text).encode()).hexdigest()
    code = cache.read(name)
    if code is None:
        target = _target()
        module = _parsed(text, target)
        module.verify()
        builder = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(_SPEED))
        builder.getModulePassManager().run(module, builder)
        code = bytes(target.emit_object(module))
        if missing := _helpers_in(code) - set(_DIVISIONS):
            raise RuntimeError(f"LLVM calls for {min(missing)}")
        cache.write(name, code)
    return code


def _helpers_in(code: bytes) -> set[str]:
    """The routines for 128-bit ints that LLVM has called for. Python's process has none of them."""
    return {name.decode() for name in _HELPER.findall(code)}


@once
def _divisions() -> bytes:
    """A wider division is written out in line, so long as no optimiser narrows it again."""
    text = ""
    for name, code in _DIVISIONS.items():
        extend = "sext" if code[0] == "s" else "zext"
        text += f"""define i128 @{name}(i128 %a, i128 %b) noinline optnone {{
            %x = {extend} i128 %a to i192
            %y = {extend} i128 %b to i192
            %wide = {code} i192 %x, %y
            %result = trunc i192 %wide to i128
            ret i128 %result
        }}
        """
    target = _target()
    return bytes(target.emit_object(_parsed(text, target)))


class Library:
    """Object files linked together, callable for as long as this object lives."""

    def __init__(self, codes: Iterable[bytes]) -> None:
        target = _target()
        self._engine = llvm.create_mcjit_compiler(_parsed("", target), target)
        codes = list(codes)
        for code in [*codes, _divisions()] if any(map(_helpers_in, codes)) else codes:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._functions: dict[str, Callable[..., None]] = {}

    def function(self, name: str) -> Callable[..., None]:
        """A function that runs with the GIL released."""
        if name not in self._functions:
            self._functions[name] = _ENTRY(self._engine.get_function_address(name))
        return self._functions[name]
