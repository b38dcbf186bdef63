# foothill_add_operator(<target> <folder> [FLAGS <compiler flag>...])
#
# Builds the folder as `foothill build` does. Whatever links <target> gets its library and headers.
function(foothill_add_operator target folder)
  cmake_parse_arguments(PARSE_ARGV 2 op "" "" FLAGS)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_operator")
  set(library "${output}/lib/lib${target}.so")
  set(flags "")
  foreach(flag IN LISTS op_FLAGS)
    string(REPLACE "'" "'\\''" flag "${flag}")
    string(APPEND flags " '${flag}'")
  endforeach()
  # It runs in every build, since its cache knows what the sources include and CMake does not.
  add_custom_target(
    ${target}_build ALL
    COMMAND "${CMAKE_COMMAND}" -E env "FOOTHILL_CXX=${CMAKE_CXX_COMPILER}"
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin/foothill-build" "${folder}" --quiet
            --output "${output}" --name ${target} "--cxxflags=${flags}"
    BYPRODUCTS "${library}" VERBATIM)
  file(MAKE_DIRECTORY "${output}/include")
  add_library(${target} SHARED IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${library}" IMPORTED_NO_SONAME ON)
  target_include_directories(${target} INTERFACE "${output}/include")
  target_link_libraries(${target} INTERFACE Foothill::foothill)
  add_dependencies(${target} ${target}_build)
endfunction()
