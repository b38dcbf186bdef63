find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

get_property(unit_tests GLOBAL PROPERTY FOOTHILL_UNIT_TESTS)
get_property(interface_tests GLOBAL PROPERTY FOOTHILL_INTERFACE_TESTS)
get_property(operator_tests GLOBAL PROPERTY FOOTHILL_OPERATOR_TESTS)
file(GLOB support CONFIGURE_DEPENDS support/*.cc)
file(GLOB shared_tests CONFIGURE_DEPENDS *_test.cc)

# Tests take longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_executable(foothill_unit_tests ${unit_tests})
target_link_libraries(foothill_unit_tests PRIVATE foothill_engine GTest::gtest_main)

# These see only the public interface.
add_library(foothill_operator_tests OBJECT ${support} ${operator_tests})
target_include_directories(foothill_operator_tests PUBLIC .)
target_link_libraries(foothill_operator_tests PUBLIC foothill_catalog PkgConfig::mpfr GTest::gmock)
add_executable(foothill_tests ${interface_tests} ${shared_tests})
target_link_libraries(foothill_tests PRIVATE foothill_operator_tests GTest::gtest_main)

# One ctest entry for each part, since starting a process for each of 400 tests adds up.
add_test(NAME unit COMMAND foothill_unit_tests --gtest_brief=1)
set(parts property Every/Form.* lengths Every/Operator.* accuracy Every/Accuracy.* rules
          -Every/Form.*:Every/Operator.*:Every/Accuracy.*)
while(parts)
  list(POP_FRONT parts name filter)
  add_test(NAME ${name} COMMAND foothill_tests --gtest_brief=1 --gtest_filter=${filter})
endwhile()
