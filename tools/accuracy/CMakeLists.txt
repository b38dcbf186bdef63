# The references are the operators' test records.
add_executable(foothill-accuracy main.cc)
target_link_libraries(foothill-accuracy PRIVATE foothill_operator_tests)
