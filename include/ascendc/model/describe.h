// For the program that `foothill build` links to an operator's host code.
#pragma once

#include "host_facts.h"
#include "operator_record.h"

namespace foothill::model {

/// Writes what that code declares, as JSON. False, with a message on stderr, if it cannot.
FOOTHILL_MODEL_API bool WriteDescription(const std::map<std::string, OperatorRecord>& operators,
                                         const HostFacts& facts, const char* path);

}  // namespace foothill::model
