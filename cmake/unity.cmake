# Most of a small file's compile time goes into the standard library, {fmt} and GoogleTest. So the
# files of a group are compiled as one, and names in their anonymous namespaces must differ.
#
# foothill_unite(<target> [GROUPS <word>...] [ALONE <file name>...] [COLD <file name or word>...])
#
# A source joins the first group whose word is in its path; the rest form one more group. Cold
# sources are those whose speed no call depends on. They form a group that is optimised less.
function(foothill_unite target)
  cmake_parse_arguments(PARSE_ARGV 1 unite "" "" "GROUPS;ALONE;COLD")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FOOTHILL_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    # Highway includes such a file again for each instruction set.
    file(STRINGS "${source}" repeats REGEX "^#include <hwy/foreach_target.h>")
    if(repeats)
      # Some intrinsics start from an undefined vector. Highway silences GCC's warning, but not in a
      # precompiled header.
      set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
    endif()
    if(repeats OR name IN_LIST unite_ALONE)
      continue()
    endif()
    string(REPLACE "${PROJECT_BINARY_DIR}" "" path "${source}")
    string(REPLACE "${PROJECT_SOURCE_DIR}" "" path "${path}")
    set(group rest)
    foreach(word IN LISTS unite_GROUPS)
      if(path MATCHES "/${word}/")
        set(group ${word})
        break()
      endif()
    endforeach()
    foreach(word IN LISTS unite_COLD)
      if(path MATCHES "/${word}(/|$)")
        set(group cold)
      endif()
    endforeach()
    # Clang's analyser looks into the files that a "UnifiedSource" includes, and into no others.
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP UnifiedSource_${group})
  endforeach()
  # Clang refuses a precompiled header of another level.
  set_source_files_properties(
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_UnifiedSource_cold_cxx.cxx"
    PROPERTIES COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-Og>)
endfunction()
