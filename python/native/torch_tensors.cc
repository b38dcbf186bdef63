#include "native/torch_tensors.h"

#include <algorithm>

namespace foothill::python {
namespace {

/// The references are never given up, since tensors outlive every module.
struct Torch {
  nb::handle tensor;
  nb::handle parameter;
  nb::handle dtype;
  nb::handle requires_grad;  // The descriptor.
  nb::handle is_conj;
  nb::handle is_neg;
  nb::handle storage_offset;
  nb::handle is_grad_enabled;
  nb::handle is_tracing;
  nb::handle forward_ad;       // The module's dictionary.
  nb::handle current_level;    // The name.
  nb::handle python_dispatch;  // Likewise.
  nb::handle in_mode;
  nb::handle increment_version;
  nb::handle to_dlpack;
  nb::handle from_dlpack;
  const dlpack::Exchange* exchange = nullptr;
} torch;

constexpr const char* kCapsuleName = "dltensor";

bool IsTrue(PyObject* result) { return Own(result).is(Py_True); }

bool WantsGradient(PyObject* tensor) {
  PyObject* property = torch.requires_grad.ptr();
  return IsTrue(Py_TYPE(property)->tp_descr_get(property, tensor, nullptr)) &&
         IsTrue(PyObject_CallNoArgs(torch.is_grad_enabled.ptr()));
}

bool IsTracing() { return IsTrue(PyObject_CallNoArgs(torch.is_tracing.ptr())); }

bool MayHaveTangents() {
  PyObject* level = PyDict_GetItemWithError(torch.forward_ad.ptr(), torch.current_level.ptr());
  return level == nullptr || PyLong_AsLong(level) >= 0;
}

bool IsInDispatchMode() {
  return PyDict_GetItemWithError(torch.python_dispatch.ptr(), torch.in_mode.ptr()) == Py_True;
}

bool Describe(const dlpack::Tensor& tensor, Layout& layout) {
  layout.dtype = FindDType(tensor.code, tensor.bits / 8);
  layout.rank = tensor.rank;
  if (tensor.device_type != dlpack::kCpu || layout.dtype == nullptr || tensor.lanes != 1 ||
      tensor.rank > kMaxRank || (tensor.strides == nullptr && tensor.rank > 0)) {
    return false;
  }
  std::copy_n(tensor.shape, tensor.rank, layout.shape);
  std::copy_n(tensor.strides, tensor.rank, layout.strides);
  layout.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  return true;
}

/// On failure, an exception may be set.
bool Borrow(PyObject* object, Layout& layout) {
  if (torch.exchange != nullptr) {
    dlpack::Tensor tensor;
    return torch.exchange->borrow(object, &tensor) == 0 && Describe(tensor, layout);
  }
  const nb::object capsule = nb::steal(PyObject_CallOneArg(torch.to_dlpack.ptr(), object));
  const void* held =
      capsule.is_valid() ? PyCapsule_GetPointer(capsule.ptr(), kCapsuleName) : nullptr;
  return held != nullptr && Describe(static_cast<const dlpack::Managed*>(held)->tensor, layout);
}

/// A zero tensor, or one of torch.func, has null plus its offset for an address.
bool LacksMemory(nb::handle tensor, const Layout& layout) {
  constexpr uintptr_t kBeyondAnyOffset = uintptr_t{1} << 46;
  const auto address = reinterpret_cast<uintptr_t>(layout.data);
  if (address >= kBeyondAnyOffset || std::count(layout.shape, layout.shape + layout.rank, 0) > 0) {
    return false;
  }
  return address == 0 ||
         address == nb::cast<uintptr_t>(torch.storage_offset(tensor)) * layout.dtype->size;
}

/// All that a new tensor points to, and after that a small tensor's elements. PyTorch releases it
/// on any thread, without the GIL.
template <class Managed>
struct alignas(16) Storage {
  static Managed* Make(Layout& wanted) {
    const bool is_large = wanted.bytes() >= kLargeBytes;
    auto large = is_large ? AllocateLarge(wanted.bytes()) : nullptr;
    auto* self = new (operator new(sizeof(Storage) + (is_large ? 0 : wanted.bytes()))) Storage;
    wanted.data = is_large ? large.get() : self + 1;
    self->large = std::move(large);
    Layout& layout = self->layout = wanted;
    self->managed.tensor = {.data = layout.data,
                            .device_type = dlpack::kCpu,
                            .rank = layout.rank,
                            .code = layout.dtype->code,
                            .bits = static_cast<uint8_t>(layout.dtype->size * 8),
                            .shape = layout.shape,
                            .strides = layout.strides};
    self->managed.context = self;
    self->managed.release = [](Managed* managed) {
      void* storage = managed->context;
      static_cast<Storage*>(storage)->~Storage();
      operator delete(storage);
    };
    return &self->managed;
  }

  std::unique_ptr<void, FreeLarge> large;
  Layout layout;
  Managed managed{};
};

void ReleaseUnused(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, kCapsuleName) == 0) return;  // Its consumer renamed it.
  auto* managed = static_cast<dlpack::Managed*>(PyCapsule_GetPointer(capsule, kCapsuleName));
  managed->release(managed);
}

}  // namespace

void BindTorch(nb::handle module, bool use_exchange) {
  const auto keep = [](nb::object object) { return object.release(); };
  const nb::object tensor = module.attr("Tensor");
  const nb::object autograd = module.attr("autograd");
  const nb::object capsules = module.attr("utils").attr("dlpack");
  torch = {
      .tensor = keep(tensor),
      .parameter = keep(module.attr("nn").attr("Parameter")),
      .dtype = keep(module.attr("dtype")),
      .requires_grad = keep(tensor.attr("requires_grad")),
      .is_conj = keep(tensor.attr("is_conj")),
      .is_neg = keep(tensor.attr("is_neg")),
      .storage_offset = keep(tensor.attr("storage_offset")),
      .is_grad_enabled = keep(module.attr("is_grad_enabled")),
      .is_tracing = keep(module.attr("_C").attr("_is_tracing")),
      .forward_ad = keep(autograd.attr("forward_ad").attr("__dict__")),
      .current_level = keep(Own(PyUnicode_InternFromString("_current_level"))),
      .python_dispatch =
          keep(nb::module_::import_("torch.utils._python_dispatch").attr("__dict__")),
      .in_mode = keep(Own(PyUnicode_InternFromString("_is_in_torch_dispatch_mode"))),
      .increment_version = keep(autograd.attr("graph").attr("increment_version")),
      .to_dlpack = keep(capsules.attr("to_dlpack")),
      .from_dlpack = keep(capsules.attr("from_dlpack")),
  };
  constexpr const char* kTableName = "dlpack_exchange_api";
  const nb::object table = nb::getattr(tensor, "__dlpack_c_exchange_api__", nb::none());
  if (!use_exchange || PyCapsule_IsValid(table.ptr(), kTableName) == 0) return;
  const auto* offered =
      static_cast<dlpack::Exchange*>(PyCapsule_GetPointer(table.ptr(), kTableName));
  while (offered != nullptr && offered->version.major != dlpack::kMajorVersion) {
    offered = offered->older;
  }
  if (offered != nullptr && offered->borrow != nullptr) torch.exchange = offered;
}

bool IsTorchTensor(PyObject* object) {
  const nb::handle type = nb::handle(object).type();
  return type.is(torch.tensor) || type.is(torch.parameter);
}

bool IsTorchDType(PyObject* object) { return nb::handle(object).type().is(torch.dtype); }

bool ReadTorchTensor(Operand& operand) {
  PyObject* tensor = operand.object.ptr();
  if (WantsGradient(tensor)) return false;
  if (!Borrow(tensor, operand) || LacksMemory(tensor, operand)) {
    PyErr_Clear();
    return false;
  }
  operand.negative = IsTrue(PyObject_CallOneArg(torch.is_neg.ptr(), tensor));
  operand.conjugate = operand.dtype->code == dlpack::kComplex &&
                      IsTrue(PyObject_CallOneArg(torch.is_conj.ptr(), tensor));
  return true;
}

bool TorchIsRecording() { return IsTracing() || MayHaveTangents() || IsInDispatchMode(); }

bool IsRecorded(nb::handle tensor) {
  if (IsTracing()) return true;
  return MayHaveTangents() && !torch.forward_ad["unpack_dual"](tensor).attr("tangent").is_none();
}

nb::object NewTorchTensor(Layout& layout) {
  if (torch.exchange == nullptr) {
    dlpack::Managed* managed = Storage<dlpack::Managed>::Make(layout);
    PyObject* capsule = PyCapsule_New(managed, kCapsuleName, ReleaseUnused);
    if (capsule == nullptr) managed->release(managed);
    return torch.from_dlpack(Own(capsule));
  }
  dlpack::ManagedVersioned* managed = Storage<dlpack::ManagedVersioned>::Make(layout);
  managed->version = {dlpack::kMajorVersion, 0};
  void* tensor = nullptr;
  if (torch.exchange->adopt(managed, &tensor) != 0) throw nb::python_error();
  return nb::steal(static_cast<PyObject*>(tensor));
}

void MarkWritten(nb::handle tensor) { torch.increment_version(tensor); }

}  // namespace foothill::python
