# The layout that programs written for Ascend expect under ASCEND_HOME_PATH. A wheel has it too.
include(CMakePackageConfigHelpers)

set(FOOTHILL_VENDOR_LIBRARIES ascendcl nnopbase opapi runtime acl_op_compiler platform register
    tiling_api ascendc_runtime profapi ascendalog c_sec ascend_hal exe_graph rt2_registry)

# A Highway or fmt outside the system's folders must not give way to the system's own.
set_target_properties(foothill PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  include(cmake/library_names_in_wheel.cmake)
  set(no_links NAMELINK_SKIP)
endif()
install(TARGETS foothill EXPORT Foothill LIBRARY DESTINATION lib64 ${no_links})
install(DIRECTORY include/ "${FOOTHILL_GENERATED}/include/" DESTINATION include)
install(PROGRAMS tools/foothill-cc tools/foothill-build tools/msopgen DESTINATION bin)
install(PROGRAMS tools/foothill-cc DESTINATION bin RENAME bisheng)
add_executable(npu-smi tools/npu-smi.cc)
target_link_libraries(npu-smi PRIVATE foothill)
set_target_properties(npu-smi PROPERTIES INSTALL_RPATH "$ORIGIN/../lib64")
install(TARGETS npu-smi RUNTIME DESTINATION bin)
install(DIRECTORY tools/foothill_build DESTINATION share/foothill
        PATTERN __pycache__ EXCLUDE)
install(FILES cmake/set_env.sh DESTINATION .)
install(FILES LICENSE "${FOOTHILL_GENERATED}/operator-reference.md" DESTINATION share/doc/foothill)

file(MAKE_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
foreach(name IN LISTS FOOTHILL_VENDOR_LIBRARIES)
  set(link "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so")
  file(CREATE_LINK libfoothill.so "${link}" SYMBOLIC)
  if(NOT SKBUILD)
    install(FILES "${link}" DESTINATION lib64)
  endif()
endforeach()

# Under share/, because on Debian find_package does not look in lib64/.
install(EXPORT Foothill NAMESPACE Foothill:: FILE FoothillTargets.cmake
        DESTINATION share/cmake/Foothill)
install(FILES cmake/FoothillConfig.cmake cmake/FoothillKernels.cmake cmake/FoothillOperators.cmake
        cmake/FoothillSolutions.cmake DESTINATION share/cmake/Foothill)
install(FILES cmake/vendor/ascendc.cmake cmake/vendor/launch_headers.cmake
        DESTINATION compiler/tikcpp/ascendc_kernel_cmake)
install(DIRECTORY cmake/vendor/asc/ DESTINATION share/cmake/ASC)
install(FILES cmake/vendor/tikicpulibConfig.cmake DESTINATION tools/tikicpulib/lib/cmake)
write_basic_package_version_file(FoothillConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/FoothillConfigVersion.cmake" DESTINATION share/cmake/Foothill)

configure_file(cmake/foothill.pc.in foothill.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/foothill.pc" DESTINATION lib64/pkgconfig)
