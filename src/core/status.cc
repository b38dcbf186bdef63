#include "core/status.h"

namespace foothill {

Status::Status(Fault fault, fmt::string_view format, fmt::format_args args)
    : failure_(std::make_unique<Failure>(Failure{fault, fmt::vformat(format, args)})) {}

}  // namespace foothill
