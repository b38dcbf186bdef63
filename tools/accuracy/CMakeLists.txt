# The references are the operators' test records.
add_executable(foothill-accuracy main.cc)
target_link_libraries(foothill-accuracy PRIVATE foothill_operator_tests)

# No element-wise operator on the AI Core takes DOUBLE.
add_test(NAME accuracy_tool_refuses_to_measure_nothing COMMAND foothill-accuracy --quick --dtype=DOUBLE)
set_tests_properties(accuracy_tool_refuses_to_measure_nothing PROPERTIES ENVIRONMENT FOOTHILL_ENGINE=aicore
                     PASS_REGULAR_EXPRESSION "must have a chosen dtype on this engine")
