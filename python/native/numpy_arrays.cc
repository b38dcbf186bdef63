#include "native/numpy_arrays.h"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

namespace foothill::python {
namespace {

PyArray_Descr* AsDescriptor(PyObject* object) { return reinterpret_cast<PyArray_Descr*>(object); }
PyArrayObject* AsArray(PyObject* object) { return reinterpret_cast<PyArrayObject*>(object); }

const DType* SearchDType(const PyArray_Descr* descriptor) {
  const int type = descriptor->type_num;
  const auto size = static_cast<int>(PyDataType_ELSIZE(descriptor));
  if (PyTypeNum_ISFLOAT(type)) return FindDType(dlpack::kFloat, size);
  if (PyTypeNum_ISSIGNED(type)) return FindDType(dlpack::kInt, size);
  if (PyTypeNum_ISUNSIGNED(type)) return FindDType(dlpack::kUInt, size);
  if (PyTypeNum_ISCOMPLEX(type)) return FindDType(dlpack::kComplex, size);
  if (PyTypeNum_ISBOOL(type)) return FindDType(dlpack::kBool, size);
  const bool bfloat = std::string_view(descriptor->typeobj->tp_name).ends_with("bfloat16");
  return bfloat ? FindDType(dlpack::kBFloat, size) : nullptr;
}

const DType* DTypeOf(const PyArray_Descr* descriptor) {
  static const DType* of_numbers[NPY_CLONGDOUBLE] = {};
  const int type = descriptor->type_num;
  if (type < 0 || type >= NPY_CLONGDOUBLE) return SearchDType(descriptor);
  return of_numbers[type] != nullptr ? of_numbers[type]
                                     : of_numbers[type] = SearchDType(descriptor);
}

/// A new reference.
PyArray_Descr* DescriptorOf(const DType& dtype) {
  static PyObject* known[std::size(kDTypes)] = {};
  PyObject*& descriptor = known[&dtype - kDTypes.data()];
  if (descriptor == nullptr) {
    const nb::module_ owner = nb::module_::import_(dtype.acl == ACL_BF16 ? "ml_dtypes" : "numpy");
    descriptor = nb::handle(reinterpret_cast<PyObject*>(&PyArrayDescr_Type))(owner.attr(dtype.name))
                     .release()
                     .ptr();
  }
  return AsDescriptor(Py_NewRef(descriptor));
}

}  // namespace

void ImportNumPy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

bool IsNumPyArray(PyObject* object) { return PyArray_CheckExact(object); }
bool IsNumPyDType(PyObject* object) { return PyArray_DescrCheck(object); }

bool ReadNumPyArray(Operand& operand) {
  PyArrayObject* array = AsArray(operand.object.ptr());
  operand.dtype = DTypeOf(PyArray_DESCR(array));
  operand.rank = PyArray_NDIM(array);
  if (operand.dtype == nullptr || operand.rank > kMaxRank || PyArray_ISBYTESWAPPED(array)) {
    return false;
  }
  const int shift = __builtin_ctz(operand.dtype->size);
  for (int axis = 0; axis < operand.rank; ++axis) {
    const int64_t step = PyArray_STRIDE(array, axis);
    operand.shape[axis] = PyArray_DIM(array, axis);
    operand.strides[axis] = step >> shift;
    if (operand.shape[axis] > 1 && (step & (operand.dtype->size - 1)) != 0) return false;
  }
  operand.data = PyArray_DATA(array);
  operand.writable = PyArray_ISWRITEABLE(array);
  return true;
}

bool ReadNumPyScalar(Operand& operand) {
  PyObject* scalar = operand.object.ptr();
  if (!PyArray_CheckAnyScalarExact(scalar)) return false;
  const nb::object descriptor = Own(reinterpret_cast<PyObject*>(PyArray_DescrFromScalar(scalar)));
  operand.dtype = DTypeOf(AsDescriptor(descriptor.ptr()));
  static_assert(offsetof(PyBoolScalarObject, obval) == offsetof(PyCDoubleScalarObject, obval));
  operand.data = &PyArrayScalar_VAL(scalar, Bool);
  operand.writable = false;
  return operand.dtype != nullptr;
}

nb::object NewNumPyArray(Layout& layout) {
  nb::object owner;
  layout.data = nullptr;
  if (layout.bytes() >= kLargeBytes) {
    auto block = AllocateLarge(layout.bytes());
    owner = nb::capsule(block.get(), [](void* held) noexcept { FreeLarge()(held); });
    layout.data = block.release();
  }
  npy_intp steps[kMaxRank];
  for (int axis = 0; axis < layout.rank; ++axis) {
    steps[axis] = static_cast<npy_intp>(uint64_t{1} * layout.strides[axis] * layout.dtype->size);
  }
  // Strides that it is given cost NumPy a search for the array's flags.
  const bool is_plain = layout.rank == 1 && layout.strides[0] == 1;
  nb::object array =
      Own(PyArray_NewFromDescr(&PyArray_Type, DescriptorOf(*layout.dtype), layout.rank,
                               layout.shape, is_plain ? nullptr : steps, layout.data,
                               owner.is_valid() ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (owner.is_valid() && PyArray_SetBaseObject(AsArray(array.ptr()), owner.release().ptr()) < 0) {
    throw nb::python_error();
  }
  layout.data = PyArray_DATA(AsArray(array.ptr()));
  return array;
}

nb::object ToNumPyScalarIfRankZero(nb::object array) {
  return Own(PyArray_Return(AsArray(array.release().ptr())));
}

}  // namespace foothill::python
