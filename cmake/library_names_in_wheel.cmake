# A wheel cannot hold links. There the vendor's names are copies of a small ELF filter, which declares
# the library's symbols and has the loader take them from the library. Unlike a script for the
# linker, that works with dlopen too.
set_target_properties(foothill PROPERTIES VERSION 0)
set(symbols "${PROJECT_BINARY_DIR}/filter.c")
add_custom_command(
  OUTPUT "${symbols}"
  COMMAND "${CMAKE_NM}" --dynamic --defined-only --format=just-symbols $<TARGET_FILE:foothill>
          | sed "s/.*/void &(void) { __builtin_trap(); }/" > "${symbols}"
  DEPENDS foothill VERBATIM)
add_library(foothill_filter SHARED "${symbols}")
set_target_properties(foothill_filter PROPERTIES OUTPUT_NAME ascendcl C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY filter BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN")
target_link_options(foothill_filter PRIVATE "LINKER:--filter=$<TARGET_SONAME_FILE_NAME:foothill>")
foreach(name IN LISTS FOOTHILL_VENDOR_LIBRARIES)
  install(PROGRAMS $<TARGET_FILE:foothill_filter> DESTINATION lib64 RENAME lib${name}.so)
endforeach()

file(GENERATE OUTPUT libfoothill.so CONTENT "INPUT($<TARGET_SONAME_FILE_NAME:foothill>)\n")
install(FILES "${PROJECT_BINARY_DIR}/libfoothill.so" DESTINATION lib64)
