"""One call of the operator, with a case's inputs and the outputs that it asks for."""

from functools import cached_property

from .._kit import memory
from .._support.errors import CommandError
from .._typing import NumPyArray
from . import data, files, golden
from .model import Case, Output, Suite
from .targets import Arrays, Target


class Call:
    def __init__(self, target: Target, case: Case) -> None:
        self.target, self.case = target, case
        self.inputs = data.inputs_of(case)

    @cached_property
    def expected(self) -> Arrays:
        """An output's own file wins over the golden function."""
        op, case = self.target.definition, self.case
        computed: Arrays = [[] for _ in op.outputs]
        if not case.has_stored_results(op):
            computed = golden.results_of(case, op, self.inputs)
        expected = []
        for tensor, arrays in zip(op.outputs, computed, strict=True):
            if (given := case.outputs.get(tensor.name)) is None:
                expected.append(arrays)
                continue
            if len(arrays) != len(given) and not all(x.expected for x in given):
                raise golden.GoldenError(
                    f"the golden function must return {len(given)} arrays for `{tensor.name}`, as "
                    f"the case has, but returns {len(arrays)}"
                )
            expected.append(
                [
                    files.mapped(x.expected, x.dtype, x.shape) if x.expected else arrays[i]
                    for i, x in enumerate(given)
                ]
            )
        return expected

    @cached_property
    def _inferred(self) -> Arrays:
        return self.target.inferred_outputs(self.inputs, self.case.attributes)

    @cached_property
    def _declared_dtypes(self) -> tuple[str, ...]:
        """Of the outputs, in the first column that fits all the dtypes that the case gives."""
        op, case = self.target.definition, self.case
        given = [{x.dtype for x in items} for items in case.inputs.values()]
        given += [{x.dtype for x in case.outputs.get(t.name, ()) if x.dtype} for t in op.outputs]
        fitting = (c for c in op.columns if all(s <= {d} for s, d in zip(given, c, strict=True)))
        return next(fitting, op.columns[0])[len(op.inputs) :]  # The library refuses a misfit.

    def _output(self, index: int, item: int, given: Output) -> NumPyArray:
        dtype, shape = given.dtype, given.shape
        if shape is None and self.target.definition.infers_shape:
            if item >= len(self._inferred[index]):
                name = self.target.definition.outputs[index].name
                raise CommandError(f"`{name}`[{item}] must have a `shape`, since none is inferred")
            inferred = self._inferred[index][item]
            dtype, shape = dtype or inferred.dtype.name, inferred.shape
        elif shape is None or self.case.is_resized:
            shape = self.expected[index][item].shape
        array: NumPyArray = memory.device_array(
            dtype or self._declared_dtypes[index], shape, is_torch=False
        )
        if given.zeroed:
            array[...] = 0
        return array

    def _outputs(self) -> Arrays:
        op = self.target.definition
        outputs = []
        for index, tensor in enumerate(op.outputs):
            if (given := self.case.outputs.get(tensor.name)) is None:
                given = (Output(),) * len(
                    (self._inferred if op.infers_shape else self.expected)[index]
                )
            outputs.append([self._output(index, *numbered) for numbered in enumerate(given)])
        return outputs

    def __call__(self) -> Arrays:
        outputs = self._outputs() if self.target.library else []
        return self.target.call(self.inputs, self.case.attributes, outputs)


def prepare(suite: Suite, case: Case) -> Call:
    return Call(suite.target, case)
