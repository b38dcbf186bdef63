include("${CMAKE_CURRENT_LIST_DIR}/FoothillTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FoothillKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FoothillOperators.cmake")
set_property(GLOBAL PROPERTY FOOTHILL_CC "${CMAKE_CURRENT_LIST_DIR}/../../../bin/foothill-cc")
