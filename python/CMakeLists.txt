# The extension module, and the package around it: as links in the build folder, and for a wheel.
if(FOOTHILL_OPS)
  message(FATAL_ERROR "The Python package needs all operators, but FOOTHILL_OPS is ${FOOTHILL_OPS}")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter OPTIONAL_COMPONENTS Development.Module)
foothill_require("${Python_Development.Module_FOUND}" "Python's headers")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
nanobind_add_module(foothill_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(foothill_python PRIVATE .)
target_link_libraries(foothill_python PRIVATE foothill_catalog Python::NumPy)
# An RPATH, unlike a RUNPATH, wins over another installation on LD_LIBRARY_PATH.
target_link_options(foothill_python PRIVATE "LINKER:--disable-new-dtags")
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w)
endif()

set(package "${CMAKE_CURRENT_BINARY_DIR}/foothill")
set_target_properties(foothill_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/lib64")

file(GLOB written CONFIGURE_DEPENDS foothill/*.py foothill/*.pyi foothill/py.typed
     foothill/_command)
file(GLOB generated "${FOOTHILL_GENERATED}/python/*.py*")
file(GLOB stale "${package}/*.py" "${package}/*.pyi")
file(REMOVE ${stale} "${package}/py.typed")
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS written generated)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()

# A wheel has the written files already. It cannot hold links, so the library has just one name.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS foothill_python LIBRARY DESTINATION foothill ${in_wheel})
install(FILES ${generated} DESTINATION foothill ${in_wheel})
install(PROGRAMS $<TARGET_FILE:foothill> DESTINATION foothill/lib64
        RENAME $<TARGET_SONAME_FILE_NAME:foothill> ${in_wheel})
