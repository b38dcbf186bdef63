# Each example, then the folder of operators that it needs, if any.
set(examples polar polar real real cross cross acos acos add arithmetic kernel none)
while(examples)
  list(POP_FRONT examples name folder)
  if(folder STREQUAL "none")
    add_executable(example_${name})
    foothill_target_kernels(example_${name} ${name}.cc)
  elseif(folder IN_LIST FOOTHILL_OP_FOLDERS)
    add_executable(example_${name} ${name}.cc)
    target_link_libraries(example_${name} PRIVATE Foothill::foothill)
  else()
    continue()
  endif()
  # A test passes if the output is what the example's "Prints" comment says.
  add_test(NAME example_${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/example_test.sh"
           $<TARGET_FILE:example_${name}> "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cc")
endwhile()
