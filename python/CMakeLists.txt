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
foothill_unite(foothill_python)
target_include_directories(foothill_python PRIVATE .)
target_link_libraries(foothill_python PRIVATE foothill_catalog Python::NumPy)
# An RPATH, unlike a RUNPATH, wins over another installation on LD_LIBRARY_PATH.
target_link_options(foothill_python PRIVATE "LINKER:--disable-new-dtags")
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w -O2)
endif()

set(package "${CMAKE_CURRENT_BINARY_DIR}/foothill")
set_target_properties(foothill_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/lib64")

file(GLOB stale LIST_DIRECTORIES true "${package}/*")
list(FILTER stale EXCLUDE REGEX "/_native.*\\.so$")
foreach(path IN LISTS stale)
  file(REMOVE_RECURSE "${path}")
endforeach()

function(link_into_package folder)
  file(MAKE_DIRECTORY "${package}/${folder}")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK "${path}" "${package}/${folder}/${name}" SYMBOLIC)
  endforeach()
endfunction()

function(add_modules folder source)
  file(GLOB paths LIST_DIRECTORIES true CONFIGURE_DEPENDS "${source}/*")
  list(FILTER paths EXCLUDE REGEX "/__pycache__$")
  link_into_package("${folder}" ${paths})
  if(SKBUILD)
    install(DIRECTORY "${source}/" DESTINATION "${folder}" PATTERN __pycache__ EXCLUDE)
  endif()
endfunction()

add_modules(. "${CMAKE_CURRENT_SOURCE_DIR}/foothill")
add_modules(. "${FOOTHILL_GENERATED}/python")
add_modules(_builder "${PROJECT_SOURCE_DIR}/tools/foothill_build")
if(SKBUILD)
  install(TARGETS foothill_python LIBRARY DESTINATION .)
endif()

# In a wheel, the package's folder is a whole installation. Here it gets what building a program needs.
foreach(root "${PROJECT_SOURCE_DIR}" "${FOOTHILL_GENERATED}")
  file(GLOB_RECURSE headers RELATIVE "${root}" CONFIGURE_DEPENDS "${root}/include/*")
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    link_into_package("${folder}" "${root}/${header}")
  endforeach()
endforeach()
link_into_package(. "${PROJECT_SOURCE_DIR}/cmake/set_env.sh")
file(CREATE_LINK "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" "${package}/lib64" SYMBOLIC)
# A copy, since it follows links to find its installation.
configure_file("${PROJECT_SOURCE_DIR}/tools/foothill-cc" "${package}/bin/foothill-cc" COPYONLY)
