// PyTorch's tensors, through DLPack and a few methods, so that no version of it is built in.
#pragma once

#include "native/operand.h"

namespace foothill::python {

/// Until this is called, nothing is a tensor. Without `use_exchange`, or before PyTorch 2.10,
/// tensors pass through capsules, which is slower.
void BindTorch(nb::handle torch, bool use_exchange);

/// Of the subclasses, only Parameter counts.
bool IsTorchTensor(PyObject* object);
bool IsTorchDType(PyObject* object);

/// False if the library cannot read the tensor where it lies, or if it wants a gradient.
bool ReadTorchTensor(Operand& operand);

/// Whether a tracer, a dispatch mode or forward-mode differentiation may be watching tensors.
bool TorchIsRecording();

/// By torch.jit.trace, or as a dual tensor.
bool IsRecorded(nb::handle tensor);

nb::object NewTorchTensor(Layout& layout);

/// Lets autograd notice that a tensor which it saved has changed.
void MarkWritten(nb::handle tensor);

}  // namespace foothill::python
