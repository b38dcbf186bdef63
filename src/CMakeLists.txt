# Everything below the operators. Unit tests link it directly.
add_library(foothill_engine OBJECT)
foreach(folder core simd runtime hostcheck engine engine/fusion engine/array engine/product engine/plan aicore/machine aicore/checkers
               aicore/instructions aicore/cube aicore/launch aicore/host opkit)
  foothill_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" FOOTHILL_UNIT_TESTS)
  target_sources(foothill_engine PRIVATE ${sources})
endforeach()
target_include_directories(foothill_engine PUBLIC . "${FOOTHILL_GENERATED}/src" ../include
                           ../include/ascendc "${FOOTHILL_GENERATED}/include")
target_link_libraries(foothill_engine PUBLIC fmt::fmt hwy::hwy nlohmann_json::nlohmann_json
                      Threads::Threads ${CMAKE_DL_LIBS})
foothill_link_source_lines(foothill_engine)
# Only the targets that pay, whatever -march says and whichever others a later Highway adds. The
# baseline is its scalar target on any compiler: the emulated one divides by zero to 0.
target_compile_definitions(
  foothill_engine PUBLIC HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=~(HWY_SCALAR|HWY_NEON|HWY_AVX2$<$<BOOL:${FOOTHILL_AVX512}>:|HWY_AVX3>)")

add_library(foothill SHARED)
foreach(folder api api/acltensor api/op_api)
  foothill_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" FOOTHILL_INTERFACE_TESTS)
  target_sources(foothill PRIVATE ${sources})
endforeach()
add_library(Foothill::foothill ALIAS foothill)
target_include_directories(
  foothill PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ascendc>"
  "$<BUILD_INTERFACE:${FOOTHILL_GENERATED}/include>"
  "$<BUILD_INTERFACE:${FOOTHILL_GENERATED}/include/ascendc>" "$<INSTALL_INTERFACE:include>"
  "$<INSTALL_INTERFACE:include/ascendc>")
target_compile_definitions(foothill PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}")
target_link_libraries(foothill PRIVATE "$<BUILD_INTERFACE:foothill_engine>")
# The library is never unloaded, because the pool's threads run its code.
target_link_options(foothill PRIVATE "LINKER:-z,nodelete"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
set_target_properties(foothill PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")

foreach(folder IN LISTS FOOTHILL_OP_FOLDERS)
  add_subdirectory(ops/${folder})
endforeach()

foothill_unite(foothill_engine GROUPS instructions aicore fusion plan engine
               COLD profile.cc recorder.cc cgroup.cc machine.cc whole_file.cc host
                    call_site.cc faults.cc virtual_memory.cc)
# The model passes ranges in pairs of registers. GCC would join those through memory, and stall.
foreach(group instructions aicore)
  set_source_files_properties(
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/foothill_engine.dir/Unity/unity_UnifiedSource_${group}_cxx.cxx"
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endforeach()
foothill_unite(foothill GROUPS generated api op_kernel reduce index linalg window attention
               COLD description.cc custom_call.cc exit.cc strict_calls.cc user_kernel.cc op_api
                    composite loss optimizer composed.cc backward.cc batch_norm.cc dropout.cc gemm.cc)
target_precompile_headers(foothill_engine PRIVATE core/precompiled.h)
target_precompile_headers(foothill PRIVATE core/precompiled.h)
