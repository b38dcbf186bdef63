register_operator(NAME sort)
target_link_libraries(foothill PRIVATE "$<BUILD_INTERFACE:hwy::hwy_contrib>")
