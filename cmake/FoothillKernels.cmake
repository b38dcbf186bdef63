# foothill_target_kernels(<target> [<source>...] [NO_AUTO_SYNC])
#
# Adds the sources, links Foothill, and compiles all of the target's C++ as foothill-cc would.
function(foothill_target_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 kernels NO_AUTO_SYNC "" "")
  target_sources(${target} PRIVATE ${kernels_UNPARSED_ARGUMENTS})
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(asc|cce)$")
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)

  get_property(driver GLOBAL PROPERTY FOOTHILL_CC)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER "${driver}" --launcher)
  target_compile_features(${target} PRIVATE cxx_std_17)
  # Not target_link_libraries, whose two forms cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Foothill::foothill)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               $<LINK_ONLY:Foothill::foothill>)
  if(kernels_NO_AUTO_SYNC)
    target_compile_definitions(${target} PRIVATE FOOTHILL_AUTO_SYNC=0)
  endif()
endfunction()
