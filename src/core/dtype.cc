#include "core/dtype.h"

#include "core/text.h"

namespace foothill {

std::string ToString(DTypeSet dtypes) {
  std::vector<std::string> names;
  dtypes.ForEach([&](DType dtype) { names.emplace_back(NameOf(dtype)); });
  return ListInWords(names, "or");
}

}  // namespace foothill
