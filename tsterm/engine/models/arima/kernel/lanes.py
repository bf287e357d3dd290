"""Eight numbers that the processor treats as one, for numba.

A filter's recursion is a chain of dependent steps, so the processor's vector units sit idle.
Running it on `Lanes` evaluates a model and seven small changes to it in about the time of one,
which gives the derivatives for free. LLVM splits the vectors where the hardware is narrower.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import CPointer
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tsterm.engine import compiled as compiler

LANES = 8

Lanes: TypeAlias = Any
"""Eight floats, with + - * / acting on each. A plain float is spread over all eight."""
Rows: TypeAlias = Any
"""A pointer to consecutive Lanes. Indexing is unchecked."""
Cells: TypeAlias = Any
"""A pointer to consecutive floats. Indexing is unchecked."""

# The kernel allocates nothing, so it needs no reference counts.
compiled = partial(compiler.compiled, _nrt=False)
entry_point = partial(compiler.entry_point, _nrt=False)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FIRST = cgutils.int32_t(0)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    single = builder.insert_element(_VECTOR(None), value, _FIRST)
    return builder.shuffle_vector(single, single, ir.VectorType(cgutils.int32_t, LANES)(None))


def _define(operation: Any, instruction: str) -> None:
    def lower(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        left, right = (_spread(builder, operand) for operand in operands)
        return getattr(builder, instruction)(left, right, flags=["contract"])

    type_callable(operation)(lambda _: lambda a, b: _lanes if _lanes in (a, b) else None)
    for pair in ((_lanes, _lanes), (_lanes, types.float64), (types.float64, _lanes)):
        lower_builtin(operation, *pair)(lower)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)


def _primitive(result: Any, emit: Callable[..., Any]) -> Any:
    """Define a function of one argument by the LLVM instructions that `emit` writes."""

    def typer(_: Any, argument: Any) -> Any:
        return result(argument), lambda _, builder, __, values: emit(builder, values[0])

    return intrinsic(typer)


def _each(name: str) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
        return builder.call(function, [value])

    return _primitive(_lanes, emit)


def _total(builder: Any, value: Any) -> Any:
    parts = [builder.extract_element(value, cgutils.int32_t(lane)) for lane in range(LANES)]
    while len(parts) > 1:
        parts = [builder.fadd(a, b) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _pointer(kind: Any, element: Any) -> Any:
    def emit(builder: Any, address: Any) -> Any:
        convert = builder.bitcast if address.type.is_pointer else builder.inttoptr
        return convert(address, element.as_pointer())

    return _primitive(CPointer(kind), emit)


sqrt, log, sin = _each("sqrt"), _each("log"), _each("sin")
spread = _primitive(_lanes, _spread)
total = _primitive(types.float64, _total)
first = _primitive(types.float64, lambda builder, x: builder.extract_element(x, _FIRST))
rows = _pointer(_lanes, _VECTOR)
"""Rows at an address that is a multiple of 64."""
cells = _pointer(types.float64, ir.DoubleType())
"""The floats at an address, or inside some Rows."""


def _skip(_: Any, pointer: Any, count: Any) -> Any:
    return pointer(pointer, types.intp), lambda _, builder, __, x: builder.gep(x[0], [x[1]])


def _with_first(_: Any, lanes: Any, value: Any) -> Any:
    return lanes(lanes, value), lambda _, builder, __, x: builder.insert_element(*x, _FIRST)


skip = intrinsic(_skip)
"""The pointer that is so many elements further on."""
with_first = intrinsic(_with_first)
"""The same Lanes with another number in the first."""
